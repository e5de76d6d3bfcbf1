import { VERSION } from "../../platform/version.ts";
import type { Reader } from "../../store/table.ts";
import { findResult, type TurnResult } from "../answers/result.ts";
import { type Agent, type AgentJson, agentJson, positionOf } from "../registry/agent.ts";
import type { FailureKind } from "../registry/failure.ts";
import { lookupParams, reportParams, reserveParams, resultParams, waitParams } from "./params.ts";
import type { Policy } from "../registry/policy.ts";
import { applyReport, findAgent, listAgents, nameTaken, removeAgent, unknownAgent } from "../registry/records.ts";
import type { Registry } from "../registry/registry.ts";
import type { SessionMemory } from "../registry/session_memory.ts";
import { waitForState } from "../waits/wait.ts";

type DetailField =
  | "place"
  | "process"
  | "hooked"
  | "blockedAtStart"
  | "namesakeOf"
  | "formerIds"
  | "lead"
  | "spawned"
  | "stopped"
  | "dead";

/** An agent as a caller that asked for `detail` gets it. */
export interface AgentDetail extends AgentJson, Pick<Agent, DetailField> {
  /** The journal position of its last report. */
  position?: number;
  memory?: Pick<SessionMemory, "host" | "hosting">;
}

/** The result of each method. */
export interface Results {
  "ping": { type: "pong"; version: string };
  "agent.report": { type: "reported" } & AgentJson;
  "agent.reserve": { type: "reserved" } & AgentJson;
  "agent.get": { type: "agent" } & AgentDetail;
  "agent.list": { type: "agents"; agents: AgentDetail[] };
  "agent.remove": { type: "removed"; id: string };
  "agent.ack": { type: "acked"; id: string; was: string; now: string; failure?: FailureKind };
  "agent.result": { type: "result" } & TurnResult;
  "wait": { type: "waited"; already: boolean; matched: AgentJson[] } & AgentJson;
}

/** The parameters of a method, as the socket takes them. */
export type Params = Record<string, unknown>;

/** The name of a method. */
export type Method = keyof Results;

type Handler<M extends Method> = (registry: Registry, params: unknown, signal?: AbortSignal) => Promise<Results[M]>;

const METHODS: { [M in Method]: Handler<M> } = {
  "ping": () => Promise.resolve({ type: "pong", version: VERSION }),

  "agent.report": async ({ reports }, params) => ({
    type: "reported",
    ...agentJson(await reports.submit(reportParams(params))),
  }),

  // One transaction, so that of two agents started under one name only one gets it.
  "agent.reserve": ({ store, policy }, params) => {
    const { replaces, ...fields } = reserveParams(params);
    return store.transact(async (tx) => {
      const old = await findAgent(tx, fields.id, policy);
      if (old && positionOf(old) !== replaces) throw nameTaken(old);
      if (old) await removeAgent(tx, old);
      return { type: "reserved", ...agentJson(await applyReport(tx, { ...fields, state: "unknown" }, policy)) };
    });
  },

  "agent.get": async ({ store, policy }, params) => {
    const { id, detail } = lookupParams(params);
    return { type: "agent", ...recordJson(await store.read((reader) => requireAgent(reader, id, policy)), detail) };
  },

  "agent.list": async ({ store, policy }, params) => {
    const { detail } = lookupParams(params);
    const agents = await store.read((reader) => listAgents(reader, policy));
    return { type: "agents", agents: agents.map((agent) => recordJson(agent, detail)) };
  },

  "agent.remove": async ({ store, policy }, params) => {
    const { id } = lookupParams(params);
    await store.transact(async (tx) => await removeAgent(tx, await requireAgent(tx, id, policy)));
    return { type: "removed", id };
  },

  // One transaction, so that an agent which has just started new work is not marked idle.
  "agent.ack": ({ store, policy }, params) =>
    store.transact(async (tx) => {
      const agent = await requireAgent(tx, lookupParams(params).id, policy);
      const { id, state: was, failure } = agent;
      const now = was === "done" ? "idle" : was === "ended" ? "removed" : was;
      // To acknowledge a crash is not to give the agent up, so `resume --all` still finds it.
      if (was === "ended") await removeAgent(tx, agent, agent.dead ? "expired" : "asked");
      else if (was === "done" || failure) await applyReport(tx, { id, state: now, failure: null }, policy);
      return { type: "acked", id, was, now, ...(failure && { failure: failure.kind }) };
    }),

  "agent.result": async (registry, params) => ({ type: "result", ...await findResult(registry, resultParams(params)) }),

  "wait": async (registry, params, signal) => {
    const { agent, already, matched } = await waitForState(registry, waitParams(params), signal);
    return { type: "waited", ...agentJson(agent), already, matched: matched.map(agentJson) };
  },
};

/** Calls a method with parameters that have not been checked yet. */
export function callMethod<M extends Method>(
  registry: Registry,
  method: M,
  params: unknown,
  signal?: AbortSignal,
): Promise<Results[M]> {
  return METHODS[method](registry, params, signal);
}

async function requireAgent(reader: Reader, id: string, policy: Policy): Promise<Agent> {
  const agent = await findAgent(reader, id, policy);
  if (!agent) throw unknownAgent(id);
  return agent;
}

/** A record as a client gets it. */
export function recordJson(agent: Agent, detail: boolean): AgentDetail {
  const { place, process, hooked, blockedAtStart, namesakeOf, formerIds, lead, spawned, stopped, dead } = agent;
  const { host, hosting } = agent.memory ?? {};
  const memory = hosting || host !== undefined ? { host, hosting } : undefined;
  return detail
    ? {
      ...agentJson(agent),
      place,
      process,
      hooked,
      blockedAtStart,
      namesakeOf,
      formerIds,
      lead,
      spawned,
      stopped,
      dead,
      memory,
      position: positionOf(agent),
    }
    : agentJson(agent);
}
