// What an agent is told, by the event.
//
// | Event                        | It is told                                                  |
// | ---------------------------- | ----------------------------------------------------------- |
// | start, compacted             | the primer, unless its harness takes no context at a start  |
// | prompt                       | the primer if that is still owed, else the news             |
// | toolDone                     | the news, unless the tool may be an unmarked subagent's     |
// | a stop that can be continued | the news, but only if a mention is among it                 |
// | any other                    | nothing                                                     |
import { saveBeliefs } from "../../agents/registry/beliefs.ts";
import type { SessionMemory } from "../../agents/registry/session_memory.ts";
import type { AgentEvent, Harness } from "../../harnesses/harness.ts";
import { currentPane } from "../../panes/current_pane.ts";
import type { PaneRef } from "../../panes/pane.ts";
import type { Reader, Transaction } from "../../store/table.ts";
import { eventCount } from "../../threads/messages.ts";
import type { HookAgent } from "../attribution/hook_agent.ts";
import type { HookCall } from "../call.ts";
import type { BriefedAgent, BriefingResult } from "./briefed_agent.ts";
import { dueMentions, takeNews } from "./news.ts";
import { upToDate } from "./fresh_events.ts";
import { writePrimer } from "./primer.ts";
import { chosenThread, threadsOf } from "./threads.ts";

/** Takes what an agent should hear at an event, if anything. */
export async function tell(
  tx: Transaction,
  agentEvent: AgentEvent,
  harness: Harness,
  briefed: BriefedAgent,
): Promise<BriefingResult> {
  const { memory } = briefed;
  if (agentEvent.type === "start" && agentEvent.blank) saveBeliefs(tx, briefed.id, { facts: [], events: [] });
  const occasion = occasionOf(agentEvent, harness, memory);
  if (occasion === "primer") return await writePrimer(tx, briefed);
  const mentions = occasion ? await dueMentions(tx, briefed) : [];
  if (occasion === "news" || mentions.length > 0) return await takeNews(tx, briefed, mentions);
  // An agent that was running before its hooks were set up hears what comes from now on.
  return memory.heard ? { memory } : { memory: upToDate(tx, memory, await threadsOf(tx, briefed)) };
}

/**
 * The pane whose workspace must be looked up before its agent is told anything: no event announces that a pane has
 * moved. While the bus has no new event there is nothing to tell from any thread, and nothing is looked up.
 */
export function paneToCheck(reader: Reader, call: HookCall, hookAgent: HookAgent): PaneRef | undefined {
  const { caller: { env }, event, harness, background } = call;
  const { agent, role, location } = hookAgent;
  if (!agent?.memory || role !== "own" || event.subagent || location || chosenThread(env)) return undefined;
  const occasion = occasionOf(event.agentEvent, harness, agent.memory);
  if (!occasion || (occasion !== "primer" && agent.memory.eventCount === eventCount(reader))) return undefined;
  // An agent that runs inside another agent's pane has a workspace on record, and no pane.
  return agent.place ?? (agent.memory.workspace && !background ? currentPane(env) : undefined);
}

function occasionOf(
  agentEvent: AgentEvent,
  { noContextAtStart }: Harness,
  memory: SessionMemory,
): "primer" | "news" | "mentions" | undefined {
  switch (agentEvent.type) {
    case "start":
    case "compacted":
      return noContextAtStart ? undefined : "primer";
    case "prompt":
      // A hosted session may have been a spare at its start.
      return !memory.primed && (noContextAtStart || memory.hosting) ? "primer" : "news";
    case "toolDone":
      // The agent itself may never see what a subagent is told.
      return memory.delegations ? undefined : "news";
    case "stop":
      return agentEvent.canContinue ? "mentions" : undefined;
    default:
      return undefined;
  }
}
