import { formatIdentity, type Identity } from "../agents/identity/identity.ts";
import { formatDuration } from "../platform/duration.ts";
import { BusError } from "../platform/errors.ts";
import { quotedName } from "../platform/quoting.ts";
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

/** How an event can stop standing. `removed` is the fate of a removed thread's facts. */
export const ENDED = ["replaced", "withdrawn", "expired", "removed"] as const;

/** How an event stopped standing. */
export type Ended = typeof ENDED[number];

/** What an author gives to make a message. */
export interface Draft {
  kind: Kind;
  by: Identity;
  body: string;
  /** What a claim or release is about. */
  resource?: string;
  /** When a claim lapses or a fact expires, if it does. */
  expiresAt?: number;
  /** What a fact is about. */
  key?: string;
  /** The `seq` of the fact that a fact replaces or, with no `key`, of the event or ask that this withdraws. */
  ends?: number;
  /** The `seq` of the ask that a note answers. */
  answers?: number;
  /** Whether an answer, or the withdrawal of an ask, came from an agent. */
  byAgent?: boolean;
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
  /** Never stored: `markEnded` sets it on an event that no longer stands. `seq` is the message that ended it. */
  ended?: { how: Ended; seq?: number };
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
export function messageText(message: Message): string {
  const { kind, body, seq, expiresAt, at, answers, byAgent, broke, ends, key } = message;
  if (ends !== undefined && key === undefined) return `#${seq} withdrew #${ends}${body && `: ${body}`}`;
  if (kind === "event") return eventText(message);
  if (kind === "ask") return `#${seq} ${body}`;
  if (answers !== undefined) return `answer to #${answers}${byAgent ? " from an agent" : ""}: ${body}`;
  if (broke) return `broke the lease of ${formatIdentity(broke)}: ${body}`;
  if (kind !== "claim") return body;
  const terms = expiresAt === undefined ? "no expiry" : `ttl ${formatDuration(expiresAt - at)}`;
  return body ? `${body} (${terms})` : terms;
}

/** `replaced by #14`, `withdrawn by #15`, `expired`. */
export function describeEnded({ how, seq }: NonNullable<Message["ended"]>): string {
  return seq === undefined ? how : `${how} by #${seq}`;
}

// The mark comes before the text, so that no view cuts it off.
function eventText({ seq, body, key, at, expiresAt, ends, ended }: Message): string {
  const mark = ended ? `[${describeEnded(ended)}] ` : "";
  if (key === undefined) return `#${seq} ${mark}${body}`;
  const terms = [
    ends !== undefined && `replaces #${ends}`,
    expiresAt !== undefined && `ttl ${formatDuration(expiresAt - at)}`,
  ].filter(Boolean);
  return `#${seq} ${mark}fact ${quotedName(key)}${terms.length > 0 ? ` (${terms.join(", ")})` : ""}: ${body}`;
}
