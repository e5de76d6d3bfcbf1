import type { Agent } from "../agents/registry/agent.ts";
import { namedCaller, nameOfPane } from "../agents/identity/identity.ts";
import { hasExited } from "../agents/registry/liveness.ts";
import type { Policy } from "../agents/registry/policy.ts";
import { agentInPane, findAgent, listAgents } from "../agents/registry/records.ts";
import type { Hosting } from "../agents/registry/session_memory.ts";
import type { HookEvent } from "../harnesses/harness.ts";
import { currentPane, samePane } from "../panes/pane.ts";
import type { Env } from "../platform/env.ts";
import type { Reader } from "../store/table.ts";
import { judgeStanding, knownStanding, type Standing } from "./session_role.ts";
import type { Whereabouts } from "./location.ts";

const SHORT_ID = 8;

/** What a hook call knows before it reads the store. */
export interface Call {
  env: Env;
  policy: Policy;
  event: HookEvent;
  /** The value of `--id`. */
  id: string | undefined;
  /** It comes from a background host, and `id` is the agent whose session that runs. */
  hosting?: Hosting;
}

/** Whom a hook call speaks for. */
export interface Speaker {
  id: string;
  agent: Agent | undefined;
  standing: Exclude<Standing, "stranger">;
  /** Where to record it, when that was looked up. Otherwise the record stays where it is. */
  whereabouts?: Pick<Whereabouts, "place" | "workspace" | "process" | "host">;
  /** The agent whose variables it inherited, which should remember it as a stranger. */
  mistakenFor?: Agent;
}

/** The speaker is not known without {@link Whereabouts}. */
export const LOOK_CLOSER: unique symbol = Symbol("look closer");

/** Finds the record that an event belongs to. Undefined if nothing names it. */
export async function findSpeaker(
  reader: Reader,
  call: Call,
  whereabouts: Whereabouts | undefined,
): Promise<Speaker | typeof LOOK_CLOSER | undefined> {
  const { env, event, policy } = call;
  const claimed = await claimedRecord(reader, call, whereabouts);
  if (!claimed) return undefined;
  const { id, agent } = claimed;
  const known = knownStanding(event, agent);
  // No other program can pass for a hosted session, so only a replaced session is not the agent's own.
  if (call.hosting) return { id, agent, standing: known === "late" ? "late" : "own" };
  if (known === "stranger") return await bySession(reader, call);
  // A prompt is the moment to notice that the agent was started again, or elsewhere.
  const unsettled = event.moment.type === "prompt" && agent && (hasExited(agent, env) || !isWhereItSays(agent, env));
  if (known && !unsettled) return { id, agent, standing: known };
  if (event.subagent) return undefined;
  if (!whereabouts) return LOOK_CLOSER;
  const standing = judgeStanding(event, agent, whereabouts.evidence(agent));
  if (standing === "stranger") {
    const speaker = await bySession(reader, call);
    return speaker && { ...speaker, mistakenFor: agent };
  }
  // An agent that another started in its own pane, under another name, is not the one who reads what is typed there.
  const occupant = whereabouts.place && await agentInPane(reader, whereabouts.place, policy);
  const evidence = occupant && occupant.id !== id ? whereabouts.evidence(occupant) : undefined;
  const lodger = evidence && (evidence.nested || (evidence.incumbentAlive && !evidence.inPane));
  return { id, agent, standing, whereabouts: lodger ? { workspace: whereabouts.workspace } : whereabouts };
}

async function claimedRecord(
  reader: Reader,
  call: Call,
  whereabouts: Whereabouts | undefined,
): Promise<Pick<Speaker, "id" | "agent"> | undefined> {
  const { env, policy } = call;
  const inherited = currentPane(env);
  const name = call.id ?? namedCaller(env)?.identity.name;
  const named = name === undefined ? undefined : await findAgent(reader, name, policy);
  // A name that came along with another pane's variables belongs to the agent in that pane.
  const borrowed = whereabouts?.misled && named?.place && inherited && samePane(named.place, inherited);
  if (name !== undefined && !borrowed) return { id: name, agent: named };
  const pane = whereabouts ? whereabouts.place : inherited;
  if (!pane) return await paneless(reader, call, whereabouts);
  const occupant = await agentInPane(reader, pane, policy);
  if (occupant && !hasExited(occupant, env)) return { id: occupant.id, agent: occupant };
  const id = nameOfPane(pane, env);
  return { id, agent: await findAgent(reader, id, policy) };
}

/** An agent with neither name nor pane keeps the id of its first session for as long as its program runs. */
async function paneless(
  reader: Reader,
  call: Call,
  whereabouts: Whereabouts | undefined,
): Promise<Pick<Speaker, "id" | "agent"> | undefined> {
  const { session } = call.event;
  const own = await bySession(reader, call);
  if (own?.agent) return own;
  const others = (await listAgents(reader, call.policy)).filter(({ place, memory }) => memory && !place);
  const program = whereabouts?.process;
  const agent =
    others.find(({ session: current, memory }) =>
      session && [current, ...memory!.retired, ...memory!.guests].includes(session)
    ) ?? others.find(({ process, state }) =>
      program && state !== "ended" && process?.pid === program.pid && process.started === program.started &&
      process.space === program.space
    );
  return agent ? { id: agent.id, agent } : own;
}

/** The record that goes by its session's id. Ids made in the same minute may begin alike, so a clash takes the whole. */
async function bySession(reader: Reader, { event, policy }: Call): Promise<Speaker | undefined> {
  const { session } = event;
  if (!session) return undefined;
  const standing = event.moment.type === "child" && event.moment.parent ? "guest" : "own";
  const short = await findAgent(reader, session.slice(0, SHORT_ID), policy);
  if (!short?.session || short.session === session) return { id: session.slice(0, SHORT_ID), agent: short, standing };
  return { id: session, agent: await findAgent(reader, session, policy), standing };
}

function isWhereItSays({ place }: Agent, env: Env): boolean {
  const pane = currentPane(env);
  return !pane || !place || samePane(place, pane);
}
