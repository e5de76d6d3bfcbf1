import { type Agent, isInTurn, promptDigest, type Report } from "../agents/registry/agent.ts";
import type { SessionMemory } from "../agents/registry/session_memory.ts";
import type { AgentEvent } from "../harnesses/harness.ts";
import { PROVENANCE } from "./briefing.ts";

/** The part of a report that follows from a moment. */
export type Transition = Pick<Report, "state" | "message" | "prompt">;

/** What a moment does to the agent's state. Undefined if it leaves the record as it is. */
export function changeFor(moment: AgentEvent, agent: Agent | undefined, memory: SessionMemory): Transition | undefined {
  switch (moment.type) {
    case "start":
      return { state: "idle", message: "" };
    case "prompt":
      // A subagent's result belongs to the turn that waits for it.
      if ((!moment.typed || isContinuation(moment.text, memory)) && isInTurn(agent?.state)) return { state: "working" };
      return {
        state: "working",
        message: moment.typed ? promptDigest(moment.text) || null : null,
        prompt: moment.text,
      };
    case "tool":
    case "toolDone":
    case "busy":
      // The dialog's text must not outlive the dialog.
      return { state: "working", message: agent?.state === "blocked" ? memory.task ?? "" : null };
    case "blocked":
      return { state: "blocked", message: promptDigest(moment.message) };
    case "stop":
      if (moment.echo && agent && !isInTurn(agent.state)) return undefined;
      return { state: "done", message: promptDigest(moment.message) };
    case "interrupt":
      return { state: "idle", message: "interrupted" };
    case "end":
      return agent?.state === "ended" ? undefined : { state: "ended" };
    default:
      return undefined;
  }
}

/** The memory after a moment of the agent's own session. */
export function memoryAfter(moment: AgentEvent, memory: SessionMemory): SessionMemory {
  const delegations = memory.delegations ?? 0;
  switch (moment.type) {
    case "tool":
      return {
        ...memory,
        continued: false,
        inShell: moment.shell,
        delegations: delegations + Number(!!moment.delegates),
      };
    case "toolDone":
      return { ...memory, inShell: false, delegations: Math.max(0, delegations - Number(!!moment.delegates)) };
    case "blocked":
    case "busy":
    case "child":
    case "moved":
      return memory;
    case "compacted":
      return { ...memory, primed: false };
    case "prompt": {
      const task = moment.typed && !isContinuation(moment.text, memory) ? promptDigest(moment.text) : memory.task;
      return { ...memory, task, continued: false, inShell: false, delegations: 0 };
    }
    default:
      return {
        ...memory,
        primed: memory.primed && moment.type !== "start",
        continued: false,
        inShell: false,
        delegations: 0,
      };
  }
}

/** Gemini CLI hands the news that continued a turn back as a prompt. Any other prompt is a new turn. */
function isContinuation(prompt: string, memory: SessionMemory): boolean {
  return memory.continued === true && prompt.includes(PROVENANCE);
}
