import { paneIdKey, type PaneRef, samePane } from "../../panes/pane.ts";
import { DAY } from "../../platform/duration.ts";
import type { ProcessRef } from "../../platform/process/processes.ts";
import { type Reader, type Table, type Transaction, values } from "../../store/table.ts";

/** The name under which somebody last wrote from a pane. Mentions of it reach that pane. */
export interface Alias {
  name: string;
  place: PaneRef;
  /** The program that wrote, whose end is the end of the name. */
  process?: ProcessRef;
  /** No program wrote, only a shell. */
  fromShell: boolean;
  at: number;
}

const ALIASES: Table<[server: string, pane: string], Alias> = { name: "alias" };
const LIFETIME = 3 * DAY;

/** The name of a pane. */
export async function findAlias(reader: Reader, pane: PaneRef): Promise<Alias | undefined> {
  const alias = await reader.get(ALIASES, paneIdKey(pane));
  return alias && samePane(alias.place, pane) && isCurrent(alias, reader.now) ? alias : undefined;
}

/** The name of every pane that has one. */
export async function listAliases(reader: Reader): Promise<Alias[]> {
  return (await values(reader, ALIASES)).filter((alias) => isCurrent(alias, reader.now));
}

/** Names a pane. */
export function saveAlias(tx: Transaction, alias: Alias): void {
  tx.set(ALIASES, paneIdKey(alias.place), alias);
}

/** Takes a pane's name away. */
export function dropAlias(tx: Transaction, pane: PaneRef): void {
  tx.delete(ALIASES, paneIdKey(pane));
}

/** Deletes some of the names that nobody has used for days. */
export async function sweepAliases(tx: Transaction): Promise<void> {
  const old = (await values(tx, ALIASES)).filter((alias) => !isCurrent(alias, tx.now));
  for (const alias of old.slice(0, 500)) dropAlias(tx, alias.place);
}

function isCurrent(alias: Alias, now: number): boolean {
  return now - alias.at < LIFETIME;
}
