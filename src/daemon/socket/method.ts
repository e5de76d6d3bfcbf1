import type * as v from "valibot";
import type { WireError } from "../../client/protocol.ts";
import type { Context } from "../../ops/context.ts";
import type { Json } from "../../ops/threads/json.ts";
import { BusError, describeError } from "../../platform/errors.ts";
import { callerOf, type Client, type DaemonContext } from "./client.ts";
import { type Params, parseParams } from "./params.ts";

// Soon enough that the next in a queue hardly waits for a client that has left.
const PROBE_MS = 250;

/** A reply, without the request's id. */
export type Reply = { result: unknown } | { error: WireError };

/** A method that answers a request with one reply. */
export interface Method {
  /** How often to check, during a call, that the client is still there. */
  probeMs?: number;
  /** Takes parameters that have not been checked, and never throws. */
  call(daemon: DaemonContext, params: unknown, client: Client): Promise<Reply>;
}

/** A method that runs an operation as its client. The reply has the operation's warnings, and an error its message. */
export function operationMethod<Entries extends v.ObjectEntries>(
  entries: Entries,
  run: (context: Context, params: Params<Entries>, client: Client) => Promise<{ type: string } & Json>,
): Method {
  return {
    probeMs: PROBE_MS,
    async call(daemon, unchecked, client): Promise<Reply> {
      const warnings: string[] = [];
      try {
        const params = parseParams(entries, unchecked);
        const caller = callerOf(client, params.cwd, daemon.env);
        const result = await run({ ...daemon, caller, warn: (text) => void warnings.push(text) }, params, client);
        return { result: { ...result, warnings } };
      } catch (error) {
        return { error: { ...describedError(error), ...(warnings.length > 0 && { warnings }) } };
      }
    },
  };
}

function describedError(error: unknown): WireError {
  if (!(error instanceof BusError)) return { code: "internal", message: describeError(error) };
  const { code, details } = error;
  // The command line's advice is to export a variable, which a client cannot do.
  if (code === "no_identity") return { code, message: 'the request names nobody; give "as"' };
  return { code: code === "usage" ? "invalid_params" : code, message: describeError(error), ...details };
}
