import type { Scope } from "../../agents/status/overview.ts";
import { summarize, type SummaryPart } from "../../agents/status/summary.ts";
import { openAsks } from "../../threads/asks/asks.ts";
import type { Context } from "../context.ts";
import { listAgents } from "./list.ts";

/** How many agents are in each notable state, and how many asks are open. */
export async function summarizeBus(context: Context, scope: Scope): Promise<SummaryPart[]> {
  const agents = await listAgents(context, scope);
  return summarize(agents, (await context.store.read(openAsks)).length, context.store.now());
}
