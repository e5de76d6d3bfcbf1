import type { Results } from "../../agents/api/methods.ts";
import { resolveCaller } from "../../agents/identity/resolve.ts";
import { whyUnlistable } from "../../agents/registry/id_list.ts";
import { type Context, startDaemon } from "../context.ts";
import { withAgents } from "./connect.ts";

/** A change to an agent's record. A field that is left out keeps its value, and an empty one is cleared. */
export interface ReportInput {
  state: string;
  /** The caller's own, unless given. */
  id?: string;
  message?: string;
  /** The kind of its program. */
  agent?: string;
  /** The caller's own pane, unless given or the record is another agent's. */
  pane?: string;
  cwd?: string;
  session?: string;
}

/** Sets an agent's state, and registers it if it is new. */
export function reportAgent(context: Context, input: ReportInput): Promise<Results["agent.report"]> {
  return withAgents(context, async (api) => {
    const caller = await resolveCaller(context, context.caller);
    const subject = await caller.reportSubject(api, { ...input, saysItIsAnAgent: Boolean(input.agent) });
    const { id, place, process, namesakeOf } = subject;
    const flaw = whyUnlistable(id);
    if (flaw && !await api.find(id)) {
      context.warn(`warning: ${flaw}; a wait that began before this report misses it, so prefer another name`);
    }
    // An empty pane clears the field, and one of an unknown form is kept as it is.
    const pane = place?.id ?? input.pane;
    const result = await api.call("agent.report", { ...input, id, pane, place, process, namesake_of: namesakeOf });
    if (api.isLocal) await startDaemon(context);
    return result;
  });
}
