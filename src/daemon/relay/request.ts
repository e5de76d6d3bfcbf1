import type { RelayedCall } from "../../client/relay.ts";
import { parseEnvironment } from "../../platform/env.ts";
import { MAX_LINE } from "../../platform/limits.ts";

const decoder = new TextDecoder();

/**
 * The call in a request file: a format, a kind, a pid, a directory and the variables, each ended by a NUL, then another
 * NUL and the hook's input. Undefined if its caller has emptied it, or if it is so long that others would have to wait.
 */
export function readRequest(path: string, ticket: string): RelayedCall | undefined {
  const sent = Date.now();
  if (Deno.statSync(path).size > MAX_LINE) return undefined;
  const bytes = Deno.readFileSync(path);
  let start = 0;
  const field = (): Uint8Array => bytes.subarray(start, (start = bytes.indexOf(0, start) + 1) - 1);
  const [format = "", agent = "", pid, cwd = ""] = [field(), field(), field(), field()].map((each) =>
    decoder.decode(each)
  );
  const end = bytes.findIndex((byte, at) => at >= start && byte === 0 && bytes[at - 1] === 0);
  if (end < 0) return undefined;
  const [env, input] = [parseEnvironment(bytes.subarray(start, end)), decoder.decode(bytes.subarray(end + 1))];
  return { format, agent, ticket, sent, pid: Number(pid), cwd, env, input };
}
