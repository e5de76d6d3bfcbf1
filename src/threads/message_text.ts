import { formatIdentity } from "../agents/identity/identity.ts";
import { formatDuration } from "../platform/duration.ts";
import type { Message } from "./message.ts";

/** A message's body with what its kind adds to it, as the log and the board show it. It is not yet made printable. */
export function messageText({ kind, body, seq, expiresAt, at, answers, broke }: Message): string {
  if (kind === "ask") return `#${seq} ${body}`;
  if (answers !== undefined) return `answer to #${answers}: ${body}`;
  if (broke) return `broke the lease of ${formatIdentity(broke)}: ${body}`;
  if (kind !== "claim") return body;
  const terms = expiresAt === undefined ? "no expiry" : `ttl ${formatDuration(expiresAt - at)}`;
  return body ? `${body} (${terms})` : terms;
}
