import type { PaneRef } from "../../panes/pane.ts";
import type { FailureKind } from "../registry/failure.ts";

/** What can happen to an agent. `failed` is an error or a limit, `died` is a crash, and `exited` is a clean exit. */
export type HistoryKind =
  | "started"
  | "finished"
  | "waited"
  | "failed"
  | "collided"
  | "died"
  | "exited"
  | "stopped"
  | "resumed";

/** Something that has just happened to an agent. */
export interface Happening {
  /** The agent's id. */
  id: string;
  kind: HistoryKind;
  /** The agent's message, or a few words on what happened. */
  text?: string | null;
  /** How long the turn or the wait took, in milliseconds. */
  tookMs?: number;
  failure?: FailureKind;
  /** When the limit lifts, in epoch milliseconds. */
  resetsAt?: number;
  /** The pane that an agent died in. */
  place?: PaneRef;
}

/** One line of the history. */
export interface HistoryEntry extends Happening {
  /** Epoch milliseconds. */
  at: number;
  /** Its number, which only rises. */
  seq: number;
  /** It is a wait that goes on. Such an entry is made when reading, and has no number. */
  isOpen?: true;
}
