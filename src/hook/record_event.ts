import type { Report } from "../agents/registry/agent.ts";
import { hasExited } from "../agents/status/liveness.ts";
import { applyReport, saveMemory } from "../agents/registry/records.ts";
import { blankMemory, remember, type SessionMemory } from "../agents/registry/session_memory.ts";
import type { AgentEvent, Harness, HookEvent, Reply } from "../harnesses/harness.ts";
import type { Transaction } from "../store/table.ts";
import { dueMentions, type Hearer, takeNews, type Told } from "./briefing/news.ts";
import type { HookCall } from "./call.ts";
import { writePrimer } from "./briefing/primer.ts";
import { followQueue } from "./state/queued_prompt.ts";
import type { HookAgent } from "./attribution/hook_agent.ts";
import { afterSubagentEvent, withSubagents } from "./state/subagents.ts";
import { changeFor, memoryAfter } from "./state/transition.ts";

/** Records an event, and takes whatever the agent should hear with it. Both commit together. */
export async function recordEvent(
  tx: Transaction,
  call: HookCall,
  hookAgent: HookAgent,
): Promise<Reply | undefined> {
  const { event: { session, cwd }, caller: { env }, policy } = call;
  const { id, agent, role, hookLocation, mistakenFor } = hookAgent;
  const before = agent?.memory ?? blankMemory();
  if (mistakenFor) {
    const memory = mistakenFor.memory ?? blankMemory();
    saveMemory(tx, mistakenFor, { ...memory, strangers: remember(memory.strangers, session) });
  }
  const subagent = subagentOf(call.event, hookAgent);
  if (subagent) {
    const event = { agentEvent: call.event.agentEvent, subagent };
    const outcome = afterSubagentEvent(event, call.harness.subagents, { agent, now: tx.now });
    if (!outcome) return undefined;
    // Its session must not pass for the agent's own after a new conversation has begun.
    const memory = { ...outcome.memory, guests: role === "own" ? before.guests : remember(before.guests, session) };
    if (outcome.change) await applyReport(tx, { id, ...outcome.change, memory }, policy);
    else saveMemory(tx, agent!, memory);
    return undefined;
  }
  if (role === "guest" && agent && session && session !== agent.session && !before.guests.includes(session)) {
    saveMemory(tx, agent, { ...before, guests: remember(before.guests, session) });
  }
  if (role === "late" && call.event.agentEvent.type === "end" && agent?.place && session === before.hosting?.from) {
    // The program in the pane has exited, and the session runs on in its host.
    if (session) await applyReport(tx, { id, pane: "", process: before.hosting?.process }, policy);
  }
  if (role !== "own") return undefined;

  const { agentEvent, running } = followQueue(call.event, before.running);
  const memory = memoryAfter(agentEvent, {
    ...inSession(before, agent?.session, session),
    running,
    ...(hookLocation && { workspace: hookLocation.workspace, host: hookLocation.host }),
    ...((hookLocation || call.hosting) && { hosting: call.hosting }),
  });
  if (agent && agentEvent.type === "moved") {
    // No report, so that nobody takes a move for the end of another turn.
    saveMemory(tx, { ...agent, session: session ?? agent.session }, { ...memory, primed: before.primed });
    return undefined;
  }
  const told = await tell(tx, agentEvent, call.harness, {
    id,
    place: hookLocation ? hookLocation.place : agent?.place,
    memory,
    env,
  });
  const continues = agentEvent.type === "stop" && told.text !== undefined;
  const own = {
    change: continues ? { state: "working" } : changeFor(agentEvent, agent, before),
    memory: agentEvent.type === "compacted" ? told.memory : { ...told.memory, continued: continues },
  };
  const outcome = withSubagents({ agentEvent, subagents: call.event.subagents }, own, { agent, now: tx.now });
  if (outcome.change) {
    const where = agentEvent.type === "end" ? {} : { cwd: cwd ?? call.caller.cwd, ...placed(call, hookAgent) };
    await applyReport(
      tx,
      { id, agent: call.kind, session, ...where, ...outcome.change, memory: outcome.memory },
      policy,
    );
  } else if (agent && (own.change || agentEvent.type === "compacted")) saveMemory(tx, agent, outcome.memory);
  return told.text === undefined ? undefined : { type: continues ? "continue" : "context", text: told.text };
}

/** The agent's subagent that an event comes from: one that the event names, or a session that is known as one. */
function subagentOf({ subagent, agentEvent, session }: HookEvent, { agent, role }: HookAgent): HookEvent["subagent"] {
  if (role === "own") return subagent;
  const isKnown = (id: string | undefined): boolean =>
    agent?.memory?.subagents?.some((each) => each.id === id) ?? false;
  const isChild = agentEvent.type === "child" && (agentEvent.parent === agent?.session || isKnown(agentEvent.parent));
  return session && !subagent && agent?.memory && (isChild || isKnown(session)) ? { id: session } : undefined;
}

function placed({ hosting, caller: { env } }: HookCall, { agent, hookLocation }: HookAgent): Partial<Report> {
  if (hosting) return agent?.place && !hasExited(agent, env) ? {} : { pane: "", process: hosting.process };
  return hookLocation ? { place: hookLocation.place, process: hookLocation.process } : {};
}

/** The memory for `session`, which retires the one before it. */
function inSession(memory: SessionMemory, old: string | null | undefined, session: string | undefined): SessionMemory {
  if (session === undefined || session === old) return memory;
  const other = (known: string): boolean => known !== session;
  const retired = remember(memory.retired, old).filter(other);
  const [guests, strangers] = [memory.guests.filter(other), memory.strangers.filter(other)];
  return { ...memory, retired, guests, strangers, primed: old ? false : memory.primed };
}

async function tell(tx: Transaction, agentEvent: AgentEvent, harness: Harness, hearer: Hearer): Promise<Told> {
  const { memory } = hearer;
  if (wantsPrimer(agentEvent, harness, memory)) return await writePrimer(tx, hearer);
  // What a subagent is told, the agent itself may never see.
  const listens = agentEvent.type === "prompt" || (agentEvent.type === "toolDone" && !memory.delegations);
  const goesOn = agentEvent.type === "stop" && agentEvent.canContinue;
  const mentions = listens || goesOn ? await dueMentions(tx, hearer) : [];
  if (listens || mentions.length > 0) return await takeNews(tx, hearer, mentions);
  // An agent that was running before its hooks were set up hears what comes from now on.
  return memory.heard ? { memory } : { memory: (await takeNews(tx, hearer, [])).memory };
}

function wantsPrimer({ type }: AgentEvent, harness: Harness, memory: SessionMemory): boolean {
  // A hosted session may have been a spare at its start.
  if (type === "prompt") return !memory.primed && Boolean(harness.noContextAtStart || memory.hosting);
  return !harness.noContextAtStart && (type === "start" || type === "compacted");
}
