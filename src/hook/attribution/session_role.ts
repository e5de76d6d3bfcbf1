// Whose session a hook's event is from. Variables are inherited, so they only point at a record; the role says what the
// event's session is to that record.
//
// | Role      | The session                                          | For example                      | Its events              |
// | --------- | ---------------------------------------------------- | -------------------------------- | ----------------------- |
// | own       | is the agent's, or takes the place of the last one   | a start, a restart, /clear       | set the agent's state   |
// | child     | runs inside the agent                                | a subagent, a program it started | count only as subagents |
// | replaced  | was the agent's, and has ended or has been succeeded | a late stop after /clear         | are ignored             |
// | unrelated | runs elsewhere, with a copy of the pane's variables  | another pane of a shared server  | go to a record apart    |
//
// The record's memory lists the sessions of the last three roles as `guests`, `retired` and `strangers`.
import { type Agent, isInTurn } from "../../agents/registry/agent.ts";
import type { HookEvent } from "../../harnesses/harness.ts";

/** What an event's session is to the record that its variables point at. */
export type SessionRole = "own" | "child" | "replaced" | "unrelated";

/** What the processes tell of where a hook comes from. */
export interface Evidence {
  /** The program on record is proved to be running. */
  recordedIsAlive: boolean;
  /** The program on record started the hook's own program. */
  nested: boolean;
  /** The hook's program is proved to run in the pane. */
  inPane: boolean;
  /** The pane was seen, and runs nothing but a shell. */
  paneIsBare: boolean;
}

/** The role of an event's session if the record alone settles it, as it does for nearly every call. */
export function knownRole({ agentEvent, session }: HookEvent, agent: Agent | undefined): SessionRole | undefined {
  if (!agent?.memory || agentEvent.type === "start") return undefined;
  if (agentEvent.type === "child" && agentEvent.parent) return "child";
  // An exit that names no session may be that of a program which the agent started.
  if (agentEvent.type === "end" && session === undefined) return undefined;
  if (session === undefined || session === agent.session) {
    return agent.state === "ended" && agentEvent.type !== "prompt" ? "replaced" : "own";
  }
  if (agent.memory.strangers.includes(session)) return "unrelated";
  if (agent.memory.guests.includes(session) || agent.memory.subagents?.some(({ id }) => id === session)) return "child";
  // A person can go back to an earlier session, and a prompt is the first sign of that.
  return agent.memory.retired.includes(session) && agentEvent.type !== "prompt" ? "replaced" : undefined;
}

/** The role of a session that starts, or that the record does not know. */
export function judgeRole(
  { agentEvent, session, cwd }: HookEvent,
  agent: Agent | undefined,
  evidence: Evidence,
): SessionRole {
  if (agentEvent.type === "child") return "child";
  if (!agent) return "own";
  if (evidence.nested) return "child";
  if (!agent.session || session === undefined || session === agent.session) return "own";
  if (agentEvent.type === "end" && !agentEvent.exit) return "replaced";
  const replaces = agentEvent.type === "start" && !agentEvent.fresh;
  if (agent.place && agent.process && !evidence.inPane) {
    // A server that several panes share gives all its sessions the variables of the first pane.
    const shared = agent.memory?.host !== undefined;
    const couldBeOwn = shared && replaces && cwd === agent.cwd && !agent.memory?.strangers.length;
    if (evidence.recordedIsAlive ? !couldBeOwn && agent.state !== "ended" : evidence.paneIsBare) return "unrelated";
  }
  const crashed = agent.process !== undefined && !evidence.recordedIsAlive;
  const startedByTool = agentEvent.type === "start" && agentEvent.fresh && agent.memory?.inShell &&
    isInTurn(agent.state);
  return startedByTool && !crashed ? "child" : "own";
}
