import type { Payload } from "../harnesses/harness.ts";

/** A hook's input. One that is not a JSON object counts as an empty one, since `--event` may be all that is needed. */
export function parsePayload(text: string): Payload {
  try {
    const value: unknown = JSON.parse(text);
    return typeof value === "object" && value !== null ? value as Payload : {};
  } catch {
    return {};
  }
}
