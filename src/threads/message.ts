import { formatIdentity, type Identity } from "../agents/identity/identity.ts";
import { formatDuration } from "../platform/duration.ts";
import { BusError } from "../platform/errors.ts";
import type { Style } from "../platform/style.ts";

/** The five kinds of message. */
export const KINDS = ["claim", "release", "event", "ask", "note"] as const;

/** A kind of message. */
export type Kind = typeof KINDS[number];

/** The colour of each kind, wherever it is shown. */
export const KIND_STYLES: Record<Kind, Style> = {
  claim: "yellow",
  release: "green",
  event: "magenta",
  ask: "red",
  note: "blue",
};

/** What an author gives to make a message. */
export interface Draft {
  kind: Kind;
  by: Identity;
  body: string;
  /** What a claim or release is about. */
  resource?: string;
  /** When a claim lapses, if it does. */
  expiresAt?: number;
  /** The `seq` of the ask that a note answers. */
  answers?: number;
  /** Whose lease a release broke, if it was not the author's own. */
  broke?: Identity;
  /** The addresses to which it goes as a mention, and so not as news too. */
  mentioned?: string[];
}

/** One entry of a thread. */
export interface Message extends Draft {
  /** Its number among all the messages of the bus. */
  seq: number;
  thread: string;
  /** Epoch milliseconds. Within a thread this never decreases. */
  at: number;
  /** Its number among its thread's messages of its kind, from 1. The difference of two is a count. */
  ordinal: number;
}

/** The kinds that `names` spell, in any letter case. With no names, all five. */
export function parseKinds(names: readonly string[]): Kind[] {
  const wanted = names.map((name) => name.toLowerCase());
  const unknown = wanted.find((name) => !KINDS.includes(name as Kind));
  if (unknown !== undefined) {
    throw new BusError("unknown_kind", `unknown kind "${unknown}"`, { hint: `the kinds are ${KINDS.join(", ")}` });
  }
  return KINDS.filter((kind) => wanted.length === 0 || wanted.includes(kind));
}

/** A message's body with what its kind adds to it, as the log and the board show it. It is not yet made printable. */
export function messageText({ kind, body, seq, expiresAt, at, answers, broke }: Message): string {
  if (kind === "ask") return `#${seq} ${body}`;
  if (answers !== undefined) return `answer to #${answers}: ${body}`;
  if (broke) return `broke the lease of ${formatIdentity(broke)}: ${body}`;
  if (kind !== "claim") return body;
  const terms = expiresAt === undefined ? "no expiry" : `ttl ${formatDuration(expiresAt - at)}`;
  return body ? `${body} (${terms})` : terms;
}
