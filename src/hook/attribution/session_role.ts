import { type Agent, isInTurn } from "../../agents/registry/agent.ts";
import type { HookEvent } from "../../harnesses/harness.ts";

/** What an event's session is to the record that its environment points to. */
export type SessionRole =
  /** It is the agent's session, or takes the place of the last one. */
  | "own"
  /** It runs inside the agent: a subagent, or a program that the agent started. */
  | "guest"
  /** It was the agent's, and has been replaced. */
  | "late"
  /** It runs elsewhere, and only inherited this pane's variables. */
  | "stranger";

/** What the processes tell of where a hook comes from. */
export interface Evidence {
  /** The program on record is proved to be running. */
  incumbentAlive: boolean;
  /** The program on record started the hook's own program. */
  nested: boolean;
  /** The hook's program is proved to run in the pane. */
  inPane: boolean;
  /** The pane was seen, and runs nothing but a shell. */
  paneIsBare: boolean;
}

/** The standing of an event's session if the record alone settles it, as it does for nearly every call. */
export function knownRole({ agentEvent, session }: HookEvent, agent: Agent | undefined): SessionRole | undefined {
  if (!agent?.memory || agentEvent.type === "start") return undefined;
  if (agentEvent.type === "child" && agentEvent.parent) return "guest";
  // opencode names no session as it exits, and it may be one that the agent started.
  if (agentEvent.type === "end" && session === undefined) return undefined;
  if (session === undefined || session === agent.session) {
    return agent.state === "ended" && agentEvent.type !== "prompt" ? "late" : "own";
  }
  if (agent.memory.strangers.includes(session)) return "stranger";
  if (agent.memory.guests.includes(session) || agent.memory.subagents?.some(({ id }) => id === session)) return "guest";
  // A person can go back to an earlier conversation, and a prompt is the first sign of that.
  return agent.memory.retired.includes(session) && agentEvent.type !== "prompt" ? "late" : undefined;
}

/** The standing of a session that starts, or that the record does not know. */
export function judgeRole(
  { agentEvent, session, cwd }: HookEvent,
  agent: Agent | undefined,
  evidence: Evidence,
): SessionRole {
  if (agentEvent.type === "child") return "guest";
  if (!agent) return "own";
  if (evidence.nested) return "guest";
  if (!agent.session || session === undefined || session === agent.session) return "own";
  if (agentEvent.type === "end" && !agentEvent.exit) return "late";
  const replaces = agentEvent.type === "start" && !agentEvent.fresh;
  if (agent.place && agent.process && !evidence.inPane) {
    // A host that serves several panes, as Codex's does, gives all its sessions the variables of the first.
    const hosted = agent.memory?.host !== undefined;
    const couldBeOwn = hosted && replaces && cwd === agent.cwd && !agent.memory?.strangers.length;
    if (evidence.incumbentAlive ? !couldBeOwn && agent.state !== "ended" : evidence.paneIsBare) return "stranger";
  }
  const crashed = agent.process !== undefined && !evidence.incumbentAlive;
  const startedByTool = agentEvent.type === "start" && agentEvent.fresh && agent.memory?.inShell &&
    isInTurn(agent.state);
  return startedByTool && !crashed ? "guest" : "own";
}
