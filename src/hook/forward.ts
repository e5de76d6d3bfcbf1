import { blankMemory } from "../agents/session_memory.ts";
import { namedCaller } from "../agents/identity.ts";
import { Client } from "../daemon/client.ts";
import { currentPane } from "../panes/pane.ts";
import type { HarnessCall } from "./report.ts";
import { changeFor } from "./transition.ts";

/**
 * Reports an event to a daemon whose store is elsewhere, as from a container. The socket carries only state, so there
 * is no news and no guard this way. Returns false if no daemon answers.
 */
export async function forwardEvent(socket: string, { env, event, id, kind }: HarnessCall): Promise<boolean> {
  const client = await Client.connect(socket);
  const place = currentPane(env);
  const name = id ?? namedCaller(env)?.identity.name ?? place?.id ?? event.session?.slice(0, 8);
  const change = event.subagent ? undefined : changeFor(event.moment, undefined, blankMemory());
  const where = event.moment.type === "end" ? {} : { cwd: event.cwd, pane: place?.id };
  if (name && change) {
    const { state, message } = change;
    await client?.request("agent.report", { id: name, agent: kind, session: event.session, state, message, ...where });
  }
  return client !== undefined;
}
