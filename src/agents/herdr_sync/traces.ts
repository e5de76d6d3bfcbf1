import { serverKey, type ServerRef } from "../../panes/pane.ts";
import type { ProcessRef } from "../../platform/process/processes.ts";
import { type Reader, type Table, type Transaction, values } from "../../store/table.ts";
import type { Progress } from "./rules.ts";

/** What is remembered of the agent in one terminal, from one round of the mirror to the next. */
export interface Trace extends Progress {
  /** The instance of its pane. */
  terminal: string;
  /** The id of its record. */
  id: string;
  /** Who made that record: the mirror, a command such as `spawn`, or an agent that reports for itself. */
  author: "mirror" | "command" | "agent";
  /** The last name that the multiplexer had for it. */
  name?: string;
  /** Its process, where that could be told. */
  process?: ProcessRef;
  /** The journal position of its last own report. */
  reported?: number;
}

const TRACES: Table<[server: string, terminal: string], Trace> = { name: "detected" };

/** What is remembered of a server's agents. */
export function tracesOf(reader: Reader, server: ServerRef): Promise<Trace[]> {
  return values(reader, TRACES, { prefix: [serverKey(server)] });
}

/** Remembers one of a server's agents. */
export function saveTrace(tx: Transaction, server: ServerRef, trace: Trace): void {
  tx.set(TRACES, [serverKey(server), trace.terminal], trace);
}

/** Forgets one of a server's agents. */
export function dropTrace(tx: Transaction, server: ServerRef, { terminal }: Trace): void {
  tx.delete(TRACES, [serverKey(server), terminal]);
}

/** Forgets a server's agents. Their records stay, since nothing is proved about them. */
export async function dropTraces(tx: Transaction, server: ServerRef): Promise<void> {
  for (const trace of await tracesOf(tx, server)) dropTrace(tx, server, trace);
}
