import { type Reader, type Table, type Transaction, values } from "../../store/table.ts";
import type { Hold } from "../lease.ts";

/** A hold, filed under its holder's name so that a hook finds it cheaply. It outlives a hold that lapses. */
export interface Holding extends Pick<Hold, "id" | "resource" | "holder"> {
  /** The holder's name, or for a rule's hold the id of the agent's record. */
  name: string;
  ruled: boolean;
  /** When it lapses, if its holder is to hear of that. */
  expiresAt?: number;
  toldOfWaiter?: boolean;
}

const HOLDINGS: Table<[name: string, id: number], Holding> = { name: "holding" };

/** The holdings under one name, or all. */
export function listHoldings(reader: Reader, name?: string): Promise<Holding[]> {
  return values(reader, HOLDINGS, { prefix: name === undefined ? [] : [name] });
}

/** Files a hold that was granted or extended. */
export async function fileHolding(tx: Transaction, hold: Hold): Promise<void> {
  const old = await tx.get(HOLDINGS, [holdingOf(hold).name, hold.id]);
  saveHolding(tx, { ...holdingOf(hold), toldOfWaiter: old?.toldOfWaiter });
}

/** What is filed for a hold. */
export function holdingOf({ id, resource, holder, rule, run, expiresAt }: Hold): Holding {
  const name = rule?.agent ?? holder.name;
  return { id, resource, holder, name, ruled: Boolean(rule), expiresAt: rule || run ? undefined : expiresAt };
}

/** Stores a holding. */
export function saveHolding(tx: Transaction, holding: Holding): void {
  tx.set(HOLDINGS, [holding.name, holding.id], holding);
}

/** Deletes a holding. */
export function forgetHolding(tx: Transaction, { name, id }: Holding): void {
  tx.delete(HOLDINGS, [name, id]);
}
