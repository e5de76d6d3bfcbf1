import { type Agent, isInTurn, promptDigest, type Report } from "../../agents/registry/agent.ts";
import type { SessionMemory } from "../../agents/registry/session_memory.ts";
import { failedWith } from "../../harnesses/failures.ts";
import type { AgentEvent, Status } from "../../harnesses/harness.ts";
import { awaitingAnswer } from "../../harnesses/wants.ts";
import { PROVENANCE } from "../briefing/briefing.ts";

/** The part of a report that follows from an event. */
export type Transition = Pick<Report, "state" | "message" | "prompt" | "failure">;

/** What an event does to the agent's state. Undefined if it leaves the record as it is. */
export function changeFor(
  agentEvent: AgentEvent,
  agent: Agent | undefined,
  memory: SessionMemory,
): Transition | undefined {
  switch (agentEvent.type) {
    case "start":
      return { state: "idle", message: "" };
    case "prompt":
      // A subagent's result belongs to the turn that waits for it.
      if ((!agentEvent.typed || isContinuation(agentEvent.text, memory)) && isInTurn(agent?.state)) {
        return { state: "working" };
      }
      return {
        state: "working",
        message: agentEvent.typed ? promptDigest(agentEvent.text) || null : null,
        prompt: agentEvent.text,
      };
    case "tool":
    case "toolDone":
    case "busy":
      if (agentEvent.type === "busy" && agentEvent.retry) return { state: "working", ...reported(agentEvent.retry) };
      // The text of a dialog, a retry or a failure must not outlive it.
      return {
        state: "working",
        message: agent?.state === "blocked" || memory.retrying || agent?.failure ? memory.task ?? "" : null,
        failure: null,
      };
    case "blocked":
      if (agentEvent.reminder && agent?.state === "blocked" && agent.message) return { state: "blocked" };
      return {
        state: "blocked",
        message: promptDigest(agentEvent.asks ? awaitingAnswer(memory.question) : agentEvent.message),
      };
    case "stop":
      if (agentEvent.echo && agent && !isInTurn(agent.state)) return undefined;
      return { state: "done", ...reported(agentEvent) };
    case "interrupt":
      return { state: "idle", message: "interrupted" };
    case "end": {
      const owesReply = (memory.finalTurn || agentEvent.unasked) && !agent?.stopped;
      const gaveUp = owesReply ? failedWith("it exited with no reply") : undefined;
      const failed = agentEvent.lastTurn ?? gaveUp;
      if (failed && isInTurn(agent?.state)) return { state: "ended", ...reported(failed) };
      return agent?.state === "ended" ? undefined : { state: "ended" };
    }
    default:
      return undefined;
  }
}

/** The memory after an event of the agent's own session. */
export function memoryAfter(agentEvent: AgentEvent, before: SessionMemory): SessionMemory {
  const memory = { ...before, retrying: (agentEvent.type === "busy" && agentEvent.retry && true) || undefined };
  const delegations = memory.delegations ?? 0;
  switch (agentEvent.type) {
    case "tool":
      return {
        ...memory,
        continued: false,
        inShell: agentEvent.shell,
        question: agentEvent.question && promptDigest(agentEvent.question),
        delegations: delegations + Number(!!agentEvent.delegates),
      };
    case "toolDone":
      return { ...memory, inShell: false, delegations: Math.max(0, delegations - Number(!!agentEvent.delegates)) };
    case "blocked":
    case "busy":
    case "child":
    case "moved":
      return memory;
    case "compacted":
      return { ...memory, primed: false };
    case "prompt": {
      const task = agentEvent.typed && !isContinuation(agentEvent.text, memory)
        ? promptDigest(agentEvent.text)
        : memory.task;
      return { ...memory, task, finalTurn: agentEvent.final, continued: false, inShell: false, delegations: 0 };
    }
    default:
      return {
        ...memory,
        primed: memory.primed && agentEvent.type !== "start",
        continued: false,
        inShell: false,
        delegations: 0,
      };
  }
}

function reported({ message, failure }: Status): Transition {
  return { message: promptDigest(message), failure: failure ?? null };
}

/** An agent may announce the news that continued its turn as a prompt. Any other prompt is a new turn. */
function isContinuation(prompt: string, memory: SessionMemory): boolean {
  return memory.continued === true && prompt.includes(PROVENANCE);
}
