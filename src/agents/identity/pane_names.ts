import { paneIdKey, type PaneRef, samePane } from "../../panes/pane.ts";
import { DAY } from "../../platform/duration.ts";
import type { ProcessRef } from "../../platform/process/processes.ts";
import { type Reader, type Table, type Transaction, values } from "../../store/table.ts";

/** The name under which somebody last wrote from a pane. Mentions of it reach that pane. */
export interface PaneName {
  name: string;
  place: PaneRef;
  /** The program that wrote, whose end is the end of the name. */
  process?: ProcessRef;
  /** No program wrote, only a shell. */
  fromShell: boolean;
  at: number;
}

/** A pane's name before it is stored. */
export type NewPaneName = Omit<PaneName, "at">;

const PANE_NAMES: Table<[server: string, pane: string], PaneName> = { name: "alias" };
const LIFETIME = 3 * DAY;

/** The name of a pane. */
export async function findPaneName(reader: Reader, pane: PaneRef): Promise<PaneName | undefined> {
  const paneName = await reader.get(PANE_NAMES, paneIdKey(pane));
  return paneName && samePane(paneName.place, pane) && isCurrent(paneName, reader.now) ? paneName : undefined;
}

/** The name of every pane that has one. */
export async function listPaneNames(reader: Reader): Promise<PaneName[]> {
  return (await values(reader, PANE_NAMES)).filter((paneName) => isCurrent(paneName, reader.now));
}

/** Names a pane. */
export function savePaneName(tx: Transaction, paneName: PaneName): void {
  tx.set(PANE_NAMES, paneIdKey(paneName.place), paneName);
}

/** Takes a pane's name away. */
export function dropPaneName(tx: Transaction, pane: PaneRef): void {
  tx.delete(PANE_NAMES, paneIdKey(pane));
}

/** Deletes some of the names that nobody has used for days. */
export async function sweepPaneNames(tx: Transaction): Promise<void> {
  const old = (await values(tx, PANE_NAMES)).filter((paneName) => !isCurrent(paneName, tx.now));
  for (const paneName of old.slice(0, 500)) dropPaneName(tx, paneName.place);
}

function isCurrent(paneName: PaneName, now: number): boolean {
  return now - paneName.at < LIFETIME;
}
