import { readPolicy } from "../../agents/registry/policy.ts";
import { type Answer, RELAY_WAIT_MS, type RelayedCall } from "../../client/relay.ts";
import * as shellReader from "../../files/shell_reader.ts";
import { handleHook } from "../../hook/handle.ts";
import { parsePayload } from "../../hook/payload.ts";
import { relayedTicket } from "../../hook/ticket.ts";
import { after } from "../../platform/timers.ts";
import type { DaemonContext } from "../socket/client.ts";
import { callerOf } from "./caller.ts";

// Short of the caller's own wait, so that a slow call is not taken for a daemon that has stopped.
const WORK_MS = RELAY_WAIT_MS - 200;

/** Does in the daemon what `muxbus hook` would do for a call, if the result is sure to be the same. It never rejects. */
export async function answerHook(daemon: DaemonContext, call: RelayedCall): Promise<Answer> {
  const over = new AbortController();
  const caller = callerOf(daemon, call, over.signal);
  if (typeof caller === "string") return { outcome: "declined", reason: caller };
  const { env } = caller;
  const deadline = call.sent + WORK_MS;
  const cancel = after(deadline - Date.now(), () => over.abort(new Error("it took too long")));
  // Whatever goes wrong, `muxbus hook` gets its own try.
  const context = { ...daemon, env, policy: readPolicy(env), caller, warn: (): void => over.abort() };
  const { reply, declined } = await handleHook(context, {
    payload: parsePayload(call.input),
    kind: call.agent,
    ticket: relayedTicket(call.ticket, deadline),
    // It may write a file that a variable names. Its own process also replaces a daemon that an upgrade has outdated.
    declinesStart: true,
    loadShellReader: () => Promise.resolve(shellReader),
  });
  cancel();
  if (declined) return { outcome: "declined", reason: "it starts a session" };
  return over.signal.aborted ? { outcome: "unfinished" } : { outcome: "answered", reply };
}
