import { blankMemory } from "../agents/registry/session_memory.ts";
import { declarationOf } from "../agents/identity/declaration.ts";
import type { Params } from "../agents/api/methods.ts";
import { Client } from "../client/client.ts";
import { hasOwnStore, liveDaemon } from "../client/daemon_info.ts";
import type { Context } from "../ops/context.ts";
import { unlessAborted } from "../platform/timers.ts";
import type { HookCall } from "./call.ts";
import { withSubagents } from "./state/subagents.ts";
import { changeFor } from "./state/transition.ts";

/**
 * Reports an event to a daemon that the user named and whose store is elsewhere, as from a container. False if no such
 * daemon answers. The socket carries only state, so there is no news and no guard this way.
 */
export async function forwardEvent({ socket, env }: Context, call: HookCall): Promise<boolean> {
  if (!socket.named || hasOwnStore(liveDaemon(socket.path, env), env)) return false;
  const client = await Client.connect(socket.path);
  if (!client) return false;
  try {
    const report = reportFor(call);
    call.caller.signal.throwIfAborted();
    if (report) await unlessAborted(client.request("agent.report", report), call.caller.signal);
    return true;
  } finally {
    client.close();
  }
}

function reportFor({ caller: { env }, event, id, kind }: HookCall): Params | undefined {
  const { given, pane: place } = declarationOf(env, { as: id });
  const name = given?.name ?? place?.id ?? event.session?.slice(0, 8);
  const own = { change: changeFor(event.agentEvent, undefined, blankMemory()), memory: blankMemory() };
  // With no memory here, only an event that lists the subagents itself can tell of them.
  const change = event.subagent ? undefined : withSubagents(event, own, { agent: undefined, now: 0 }).change;
  const where = event.agentEvent.type === "end" ? {} : { cwd: event.cwd, pane: place?.id };
  if (!name || !change) return undefined;
  const { kind: failed, resetsAt } = change.failure ?? {};
  const failure = { failure: change.failure === null ? "" : failed, resets_at: resetsAt && resetsAt / 1000 };
  return {
    id: name,
    agent: kind,
    session: event.session,
    state: change.state,
    message: change.message,
    ...failure,
    ...where,
  };
}
