import { blankMemory } from "../agents/registry/session_memory.ts";
import { namedCaller } from "../agents/identity/identity.ts";
import { currentPane } from "../panes/pane.ts";
import type { SendReport } from "./daemon_link.ts";
import type { HarnessCall } from "./report.ts";
import { withSubagents } from "./subagents.ts";
import { changeFor } from "./transition.ts";

/**
 * Reports an event to a daemon whose store is elsewhere, as from a container. The socket carries only state, so there
 * is no news and no guard this way.
 */
export async function forwardEvent(send: SendReport, { env, event, id, kind }: HarnessCall): Promise<void> {
  const place = currentPane(env);
  const name = id ?? namedCaller(env)?.identity.name ?? place?.id ?? event.session?.slice(0, 8);
  const own = { change: changeFor(event.agentEvent, undefined, blankMemory()), memory: blankMemory() };
  // With no memory here, only an event that lists the subagents itself can tell of them.
  const change = event.subagent ? undefined : withSubagents(event, own, { agent: undefined, now: 0 }).change;
  const where = event.agentEvent.type === "end" ? {} : { cwd: event.cwd, pane: place?.id };
  if (name && change) {
    const { state, message } = change;
    await send({ id: name, agent: kind, session: event.session, state, message, ...where });
  }
}
