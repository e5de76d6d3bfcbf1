import type { Report } from "../agents/registry/agent.ts";
import { endsByCrash, hasCrashedByProcess } from "../agents/status/crash.ts";
import { hasExited } from "../agents/status/liveness.ts";
import { applyCrash, applyReport, saveMemory } from "../agents/registry/records.ts";
import { blankMemory, remember, type SessionMemory } from "../agents/registry/session_memory.ts";
import type { HookEvent, Reply } from "../harnesses/harness.ts";
import type { WorkspaceRef } from "../panes/workspace.ts";
import { sameProcess } from "../platform/process/processes.ts";
import type { Transaction } from "../store/table.ts";
import { takeAllNews } from "./all_news.ts";
import { seenInWorkspace } from "./briefing/threads.ts";
import type { HookCall } from "./call.ts";
import { followTurn } from "./state/open_turn.ts";
import { expiredRecord, recordLaunch } from "./record_launch.ts";
import { followQueue } from "./state/queued_prompt.ts";
import type { HookAgent } from "./attribution/hook_agent.ts";
import { afterSubagentEvent, withSubagents } from "./state/subagents.ts";
import { changeFor, memoryAfter } from "./state/transition.ts";

/**
 * Records an event, and takes whatever the agent should hear with it. Both commit together. `workspace` is where the
 * agent's pane is now, if that has just been looked up.
 */
export async function recordEvent(
  tx: Transaction,
  call: HookCall,
  hookAgent: HookAgent,
  workspace: WorkspaceRef | undefined,
): Promise<Reply | undefined> {
  const { role, mistakenFor } = hookAgent;
  if (mistakenFor) {
    const memory = mistakenFor.memory ?? blankMemory();
    saveMemory(tx, mistakenFor, { ...memory, strangers: remember(memory.strangers, call.event.session) });
  }
  const subagent = subagentOf(call.event, hookAgent);
  if (subagent) await recordSubagentEvent(tx, call, hookAgent, subagent);
  else if (role === "own") return await recordOwnEvent(tx, call, hookAgent, workspace);
  else await recordOtherSession(tx, call, hookAgent);
  return undefined;
}

async function recordSubagentEvent(
  tx: Transaction,
  { event: { agentEvent, session }, harness, policy }: HookCall,
  { id, agent, role }: HookAgent,
  subagent: NonNullable<HookEvent["subagent"]>,
): Promise<void> {
  const outcome = afterSubagentEvent({ agentEvent, subagent }, harness.subagents, { agent, now: tx.now });
  if (!outcome) return;
  // The subagent's session must not pass for the agent's own after a new conversation has begun.
  const { guests } = outcome.memory;
  const memory = { ...outcome.memory, guests: role === "own" ? guests : remember(guests, session) };
  if (outcome.change) await applyReport(tx, { id, ...outcome.change, memory }, policy);
  else saveMemory(tx, agent!, memory);
}

/** An event of a session that runs inside the agent, or that the agent has replaced, leaves its state as it is. */
async function recordOtherSession(
  tx: Transaction,
  { event: { agentEvent, session }, policy }: HookCall,
  { id, agent, role }: HookAgent,
): Promise<void> {
  if (!agent || !session) return;
  const memory = agent.memory ?? blankMemory();
  if (role === "child" && session !== agent.session && !memory.guests.includes(session)) {
    saveMemory(tx, agent, { ...memory, guests: remember(memory.guests, session) });
  }
  if (role === "replaced" && agentEvent.type === "end" && agent.place && session === memory.hosting?.from) {
    // The program in the pane has exited, and the session runs on in its background host.
    await applyReport(tx, { id, pane: "", process: memory.hosting.process }, policy);
  }
}

async function recordOwnEvent(
  tx: Transaction,
  call: HookCall,
  hookAgent: HookAgent,
  checkedWorkspace: WorkspaceRef | undefined,
): Promise<Reply | undefined> {
  const { event: { session, cwd }, caller: { env }, harness, policy } = call;
  const { id, agent, location } = hookAgent;
  if (isNeedless(call, hookAgent)) return undefined;
  const before = agent?.memory ?? blankMemory();
  const workspace = location?.workspace ?? checkedWorkspace;
  const located = workspace ? await seenInWorkspace(tx, before, workspace) : before;
  const { agentEvent, running } = followQueue(call.event, harness, before.running);
  const memory = memoryAfter(agentEvent, {
    ...inSession(located, agent?.session, session),
    running,
    log: (harness.failureInLog ?? harness.retryInLog) && call.event.log,
    ...(location && { workspace: location.workspace, host: location.host, runner: location.runner }),
    ...((location || call.background) && { hosting: call.background }),
  });
  if (agent && agentEvent.type === "moved") {
    // No report, so that nobody takes a move for the end of another turn.
    saveMemory(tx, { ...agent, session: session ?? agent.session }, { ...memory, primed: before.primed });
    return undefined;
  }
  const told = await takeAllNews(tx, call, hookAgent, { agentEvent, memory });
  const { text } = told;
  const continues = agentEvent.type === "stop" && text !== "";
  const change = continues ? { state: "working" } : changeFor(agentEvent, agent, before);
  const joins = agentEvent.type === "prompt" && agentEvent.joins === true;
  const mayQueue = harness.announcesQueuedPrompts ? running?.queued ?? true : joins || !harness.stopsBeforeQueue;
  const openTurn = await followTurn(tx, agent, { agentEvent, change, answer: call.answer, continues, mayQueue });
  const own = {
    change,
    memory: agentEvent.type === "compacted" ? told.memory : { ...told.memory, continued: continues, openTurn },
  };
  const outcome = withSubagents({ agentEvent, subagents: call.event.subagents }, own, { agent, now: tx.now });
  if (outcome.change) {
    const where = agentEvent.type === "end" ? {} : { cwd: cwd ?? call.caller.cwd, ...placeFields(call, hookAgent) };
    const last = agent ?? await expiredRecord(tx, call, hookAgent);
    const team = agent
      ? {}
      : { lead: last?.lead, spawned: sameProcess(last?.process, location?.process) && last?.spawned };
    const commandLine = location?.commandLine && (call.event.commandLine ?? location.commandLine);
    await recordLaunch(tx, call, { ...hookAgent, location: location && { ...location, commandLine } }, last);
    // A loop that restarts a program can be quicker than the daemon is to notice its death.
    if (agentEvent.type === "start" && agent && location && hasCrashedByProcess(agent, env)) {
      await applyCrash(tx, agent);
    }
    const isCrash = agentEvent.type === "end" && last && endsByCrash(last, agentEvent, env);
    const crash = isCrash ? { failure: { kind: "crash" as const } } : {};
    await applyReport(
      tx,
      { id, agent: call.kind, session, ...where, ...team, ...outcome.change, ...crash, memory: outcome.memory },
      policy,
    );
    const exits = agentEvent.type === "stop" && agentEvent.exits && outcome.change.state === "done";
    if (exits) await applyReport(tx, { id, state: "ended" }, policy);
  } else if (agent && (own.change || agentEvent.type === "compacted")) saveMemory(tx, agent, outcome.memory);
  return text ? { type: continues ? "continue" : "context", text } : undefined;
}

/** Whether an event of a program that is silent until its first prompt would only make the record worse. */
function isNeedless({ event: { agentEvent, session }, harness }: HookCall, { agent, location }: HookAgent): boolean {
  if (!agent) return false;
  // A session that never had a prompt must not go on record as one to resume.
  if (agentEvent.type === "end") return harness.readyWhen === "drawn" && !agent.session;
  // The prompt has overtaken this start, which would end its turn.
  const isKnown = agent.session === session && (!agent.process || sameProcess(agent.process, location?.process));
  return agentEvent.type === "start" && agentEvent.withPrompt === true && isKnown && agent.state !== "ended";
}

/** The agent's subagent that an event comes from: one that the event names, or a session that is known as one. */
function subagentOf({ subagent, agentEvent, session }: HookEvent, { agent, role }: HookAgent): HookEvent["subagent"] {
  if (role === "own") return subagent;
  const isKnown = (id: string | undefined): boolean =>
    agent?.memory?.subagents?.some((each) => each.id === id) ?? false;
  const isChild = agentEvent.type === "child" && (agentEvent.parent === agent?.session || isKnown(agentEvent.parent));
  return session && !subagent && agent?.memory && (isChild || isKnown(session)) ? { id: session } : undefined;
}

/** What a report says of the agent's pane and process. */
function placeFields({ background, caller: { env } }: HookCall, hookAgent: HookAgent): Partial<Report> {
  const { agent, location, namesakeOf = "" } = hookAgent;
  if (background) return agent?.place && !hasExited(agent, env) ? {} : { pane: "", process: background.process };
  return location ? { place: location.place, process: location.process, namesakeOf } : {};
}

/** The memory for `session`, which retires the one before it. */
function inSession(memory: SessionMemory, old: string | null | undefined, session: string | undefined): SessionMemory {
  if (session === undefined || session === old) return memory;
  const other = (known: string): boolean => known !== session;
  const retired = remember(memory.retired, old).filter(other);
  const [guests, strangers] = [memory.guests.filter(other), memory.strangers.filter(other)];
  return { ...memory, retired, guests, strangers, primed: old ? false : memory.primed };
}
