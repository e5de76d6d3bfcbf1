// Times are epoch milliseconds on the driver's clock. It reads the clock before it acts and after it sees, so what
// happened lies inside each recorded span.
import type { NightEntry } from "./night_history.ts";

/** One run of muxbus, as its caller saw it. */
export interface Command {
  type: "command";
  args: string[];
  start: number;
  end: number;
  code: number;
  stderr: string;
  /** Just before the SIGKILL that ended it. */
  killedAt?: number;
}

/** A SIGKILL that hit. */
export interface Kill {
  type: "kill";
  victim: string;
  at: number;
}

/** The time from a SIGSTOP to its SIGCONT. */
export interface Stop {
  type: "stop";
  victim: string;
  start: number;
  end: number;
}

/** One `claim` or `with`, under a name that nobody else uses. */
export interface Claim {
  type: "claim";
  name: string;
  resources: string[];
  capacity: number;
  ttl: number;
  wait: number;
  start: number;
  end: number;
  killedAt?: number;
  /** It had said by then that it waits. */
  queuedAt?: number;
  /** Its `--wait` ran out. */
  gaveUp: boolean;
  grant?: Grant;
}

/** A lease, as `claim` printed it or as the command under `with` did. */
export interface Grant {
  token: number;
  /** In the order of the resources. */
  slots: number[];
  seenAt: number;
  /** Until then nothing had been done to give it back, and a command under it still ran. */
  usedUntil: number;
  /** muxbus said afterwards that the lease had lasted to its release. */
  lasted: boolean;
}

/** One `thread post`. Its body holds a mark that no other has. */
export interface Post {
  type: "post";
  mark: string;
  body: string;
  to: string[];
  start: number;
  end: number;
  /** The number that muxbus acknowledged it with. */
  seq?: number;
}

/** One hook call, with the marks of the mentions that it printed. */
export interface Hook {
  type: "hook";
  agent: string;
  start: number;
  end: number;
  killed: boolean;
  /** It would have printed every mention that was due. */
  complete: boolean;
  /** Its event was a prompt. */
  prompt?: boolean;
  /** It said that it repeats earlier news. */
  repeats?: boolean;
  marks: string[];
}

/** A wait for a state that was reported and acknowledged. */
export interface Wait {
  type: "wait";
  via: "cli" | "socket" | "subscription" | "pulses";
  state: string;
  start: number;
  reportedAt: number;
  end: number;
  /** `already` found the state there, `cut` lost its process or its daemon, and `asleep` never answered. */
  outcome: "woken" | "already" | "cut" | "asleep";
  /** The numbers of the brief states that it saw, where it was owed two in a row. */
  saw?: number[];
}

/** A message of the thread, read after the faults had ended. */
export interface Message {
  type: "message";
  seq: number;
  kind: string;
  by: string;
  resource: string;
  body: string;
  /** Rounded down to a second. */
  expiresAt?: number;
}

/** What the panes had read and the outbox still held, once everything had come to rest. The last one counts. */
export interface Rest {
  type: "rest";
  typed: Record<string, string[]>;
  outbox: { seq: number; to: string; state: string }[];
}

/** One line of a history. */
export type Entry = Command | Kill | Stop | Claim | Post | Hook | Wait | Message | Rest | NightEntry;

/** What one check made of a history. */
export interface Finding {
  /** How many cases of each sort could have shown a fault. */
  judged: Record<string, number>;
  /** How many faults it put down to each documented limit. */
  excused?: Record<string, number>;
  violations: string[];
}

/** The entries of one type, in the order in which they were recorded. */
export function entriesOf<T extends Entry["type"]>(history: Entry[], type: T): Extract<Entry, { type: T }>[] {
  return history.filter((entry): entry is Extract<Entry, { type: T }> => entry.type === type);
}

/** Reads a file of JSON lines. One that is `growing` may end in half a line. */
export function readHistory(path: string, { growing = false }: { growing?: boolean } = {}): Entry[] {
  const lines = Deno.readTextFileSync(path).split("\n");
  return (growing ? lines.slice(0, -1) : lines).filter(Boolean).map((line) => JSON.parse(line));
}
