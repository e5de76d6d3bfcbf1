// Which record a hook's event belongs to. The first row that applies gives a candidate, and session_role.ts then says
// whether the event is that agent's own.
//
// | The hook has                                   | Its record                                                |
// | ---------------------------------------------- | --------------------------------------------------------- |
// | a name, unless copied with another pane's id   | that of the name, numbered if another program has it      |
// | a pane                                         | the running agent in that pane, else one named after it   |
// | a session                                      | the record that has had it or its program, else a new one |
import { type Declaration, declarationOf } from "../../agents/identity/declaration.ts";
import { idForName, idForPane } from "../../agents/identity/record_ids.ts";
import type { Agent } from "../../agents/registry/agent.ts";
import { agentInPane, findAgent, listAgents } from "../../agents/registry/records.ts";
import { hasExited } from "../../agents/status/liveness.ts";
import { type PaneRef, samePane } from "../../panes/pane.ts";
import type { Reader } from "../../store/table.ts";
import type { HookCall } from "../call.ts";
import type { HookLocation } from "./location.ts";
import { judgeRole, knownRole, type SessionRole } from "./session_role.ts";

const SHORT_ID = 8;

/** The agent that a hook call is about. */
export interface HookAgent {
  id: string;
  agent: Agent | undefined;
  role: Exclude<SessionRole, "unrelated">;
  /** The name that it was given, if that is another running agent's id. */
  namesakeOf?: string;
  /** Where to record it, when that was looked up. Otherwise the record stays where it is. */
  location?: Pick<HookLocation, "place" | "workspace" | "process" | "runner" | "commandLine" | "host">;
  /** The agent whose variables it inherited, which should remember its session as unrelated. */
  mistakenFor?: Agent;
}

type Candidate = Pick<HookAgent, "id" | "agent" | "namesakeOf">;

/** The agent cannot be told without a {@link HookLocation}. */
export const NEEDS_LOCATION: unique symbol = Symbol("needs location");

/** Finds the record that an event belongs to. Undefined if nothing names it. */
export async function findHookAgent(
  reader: Reader,
  call: HookCall,
  location: HookLocation | undefined,
): Promise<HookAgent | typeof NEEDS_LOCATION | undefined> {
  const { caller: { env }, event, policy } = call;
  const declaration = declarationOf(env, { as: call.id });
  const candidate = await findCandidate(reader, call, declaration, location);
  if (!candidate) return undefined;
  const { id, agent } = candidate;
  const known = knownRole(event, agent);
  // No other program can pass for a hosted session, so only a replaced session is not the agent's own.
  if (call.background) return { id, agent, role: known === "replaced" ? "replaced" : "own" };
  if (known === "unrelated") return await recordOfSession(reader, call);
  // A prompt is the time to notice that the agent was started again, or elsewhere.
  const mayHaveMoved = event.agentEvent.type === "prompt" && agent &&
    (hasExited(agent, env) || isInAnotherPane(agent, declaration.pane));
  if (known && !mayHaveMoved) return { id, agent, role: known };
  if (event.subagent) return undefined;
  if (!location) return NEEDS_LOCATION;
  if (known && agent && hasOutlivedProgram(agent, location)) return { id, agent, role: known };
  const role = judgeRole(event, agent, location.evidence(agent));
  if (role === "unrelated") {
    const hookAgent = await recordOfSession(reader, call);
    return hookAgent && { ...hookAgent, mistakenFor: agent };
  }
  // An agent that the pane's agent started under another name gets no pane: text typed there would not reach it.
  const occupant = location.place && await agentInPane(reader, location.place, policy);
  const evidence = occupant && occupant.id !== id ? location.evidence(occupant) : undefined;
  const isPaneTaken = evidence && (evidence.nested || (evidence.recordedIsAlive && !evidence.inPane));
  return {
    ...candidate,
    role,
    location: isPaneTaken ? { workspace: location.workspace, runner: location.runner } : location,
  };
}

/** Whether a hook is a dead program's last. Its location would erase the process by which that death is proved. */
function hasOutlivedProgram(agent: Agent, { place, process, evidence }: HookLocation): boolean {
  if (process || agent.state === "ended" || agent.memory?.host !== undefined) return false;
  return !isInAnotherPane(agent, place) && evidence(agent).paneIsBare;
}

async function findCandidate(
  reader: Reader,
  call: HookCall,
  declared: Declaration,
  location: HookLocation | undefined,
): Promise<Candidate | undefined> {
  const { caller: { env }, policy } = call;
  const pane = location ? location.place : declared.pane;
  if (declared.given) {
    const { name } = declared.given;
    const agent = await findAgent(reader, name, policy);
    // A name that came along with another pane's variables belongs to the agent in that pane.
    const isCopied = location?.hasForeignVariables && agent?.place && !isInAnotherPane(agent, declared.pane);
    if (!isCopied) return await recordOfName(reader, call, { id: name, agent }, { pane, location });
  }
  if (!pane) return await recordWithoutPane(reader, call, location);
  const occupant = await agentInPane(reader, pane, policy);
  if (occupant && !hasExited(occupant, env)) return { id: occupant.id, agent: occupant };
  const agents = await listAgents(reader, policy);
  const id = idForPane(agents, pane, env);
  const agent = agents.find((each) => each.id === id);
  // A record that has ended in another pane gives up its id, and says nothing of this session.
  return { id, agent: agent && !isInAnotherPane(agent, pane) ? agent : undefined };
}

/** The record of the hook's name, or a namesake's own. Only an event that does not fit the first costs a listing. */
async function recordOfName(
  reader: Reader,
  { caller, event, policy, background }: HookCall,
  named: Candidate,
  { pane, location }: { pane: PaneRef | undefined; location: HookLocation | undefined },
): Promise<Candidate> {
  const { id: name, agent: owner } = named;
  const fits = pane && owner?.place ? samePane(owner.place, pane) : knownRole(event, owner);
  if (background || fits) return named;
  const agents = await listAgents(reader, policy);
  const isOwnProgram = location?.host === undefined && event.agentEvent.type !== "child";
  const position = { pane, program: isOwnProgram ? location?.process : undefined, caller };
  const bySession = agents.find((each) =>
    each.namesakeOf === name && !each.place && hasHadSession(each, event.session)
  );
  const id = bySession?.id ?? idForName(agents, name, position, caller.env);
  return id === name ? named : { id, agent: agents.find((each) => each.id === id), namesakeOf: name };
}

/** An agent with neither name nor pane keeps the id of its first session for as long as its program runs. */
async function recordWithoutPane(
  reader: Reader,
  call: HookCall,
  location: HookLocation | undefined,
): Promise<Candidate | undefined> {
  const { session } = call.event;
  const own = await recordOfSession(reader, call);
  if (own?.agent) return own;
  const others = (await listAgents(reader, call.policy)).filter(({ place, memory }) => memory && !place);
  const program = location?.process;
  const agent = others.find((other) => hasHadSession(other, session)) ??
    others.find(({ process, state }) =>
      program && state !== "ended" && process?.pid === program.pid && process.started === program.started &&
      process.space === program.space
    );
  return agent ? { id: agent.id, agent } : own;
}

/** The record that goes by its session's id. Ids made in the same minute may begin alike, so a clash takes the whole. */
async function recordOfSession(reader: Reader, { event, policy }: HookCall): Promise<HookAgent | undefined> {
  const { session } = event;
  if (!session) return undefined;
  const role = event.agentEvent.type === "child" && event.agentEvent.parent ? "child" : "own";
  const short = await findAgent(reader, session.slice(0, SHORT_ID), policy);
  if (!short?.session || short.session === session) return { id: session.slice(0, SHORT_ID), agent: short, role };
  return { id: session, agent: await findAgent(reader, session, policy), role };
}

function hasHadSession({ session: current, memory }: Agent, session: string | undefined): boolean {
  return Boolean(session && memory && [current, ...memory.retired, ...memory.guests].includes(session));
}

function isInAnotherPane({ place }: Agent, pane: PaneRef | undefined): boolean {
  return Boolean(pane && place && !samePane(place, pane));
}
