import type { Harness } from "../harnesses/harness.ts";
import { HARNESSES } from "../harnesses/harnesses.ts";
import { valueAt } from "../harnesses/payload.ts";

const MAX_NAME_CHARS = 40;

/** What a request says of the program that sent it. */
export interface Client {
  /** Its name as a word that an `@name` can spell. */
  name: string;
  /** The coding agent that it names. */
  harness: Harness | undefined;
  /** The session of that agent which makes the request, if it tells. */
  session: string | undefined;
}

/** Reads a client's description of itself, and a request's `_meta`. */
export function clientOf(info: unknown, meta: unknown): Client {
  const given = valueAt(info, "name");
  const words = typeof given === "string" ? given.slice(0, MAX_NAME_CHARS).toLowerCase().match(/[a-z0-9]+/g) ?? [] : [];
  const harness = HARNESSES.find(({ kind }) => kind === words[0]);
  const session = harness?.mcpSessionAt && valueAt(meta, ...harness.mcpSessionAt);
  return { name: words.join("-") || "mcp", harness, session: typeof session === "string" ? session : undefined };
}
