import type { SessionMemory } from "../agents/registry/session_memory.ts";
import type { AgentEvent } from "../harnesses/harness.ts";
import type { Transaction } from "../store/table.ts";
import type { HookAgent } from "./attribution/hook_agent.ts";
import { withRepeats } from "./briefing/repeats.ts";
import { tell } from "./briefing/tell.ts";
import type { HookCall } from "./call.ts";
import { holderNotices } from "./leases/notices.ts";

/** Takes all that an agent should hear at its own event: repeats, notices about its leases, and the primer or the news. */
export async function takeAllNews(
  tx: Transaction,
  call: HookCall,
  hookAgent: HookAgent,
  { agentEvent, memory }: { agentEvent: AgentEvent; memory: SessionMemory },
): Promise<{ text: string; memory: SessionMemory }> {
  const { caller: { env }, event: { turn }, harness, harness: { takesBack } } = call;
  const { id, agent, location } = hookAgent;
  const sameTurn = turn !== undefined && turn === agent?.memory?.running?.turn;
  // A person can pull a queued prompt back with no event, so the news waits for a later call.
  if (takesBack && sameTurn && agentEvent.type === "prompt" && agentEvent.typed) return { text: "", memory };
  const told = await tell(tx, agentEvent, harness, {
    id,
    place: location ? location.place : agent?.place,
    memory,
    env,
  });
  const notices = await holderNotices(tx, call, hookAgent, { agentEvent, memory });
  const { text, provisional } = withRepeats(memory.provisional ?? [], {
    agentEvent,
    text: [...notices, ...told.text ? [told.text] : []].join("\n"),
    takesBack,
    sameTurn,
  });
  return { text, memory: { ...told.memory, provisional } };
}
