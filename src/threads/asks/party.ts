// Who is behind an ask or an answer, whatever name it was written under.
import { agentBehind, hasAgentVariables } from "../../agents/identity/agent_behind.ts";
import { declarationOf } from "../../agents/identity/declaration.ts";
import type { Identity } from "../../agents/identity/identity.ts";
import { originIn } from "../../agents/identity/origin.ts";
import type { Agent } from "../../agents/registry/agent.ts";
import type { Registry } from "../../agents/registry/registry.ts";
import { deathOf, hasExited } from "../../agents/status/liveness.ts";
import { foldName } from "../../mentions/parse.ts";
import { isProgramRecord } from "../../mentions/recipient.ts";
import { type PaneRef, samePane } from "../../panes/pane.ts";
import type { Env } from "../../platform/env.ts";
import { MAX_NAME } from "../../platform/limits.ts";
import type { Caller } from "../../platform/process/caller.ts";
import { type ProcessRef, sameProcess } from "../../platform/process/processes.ts";
import type { Reader } from "../../store/table.ts";

/** The caller of an ask or an answer. */
export interface Party {
  /** The name that it wrote under and, for an agent, those that its variables and its record give it. */
  names: string[];
  isAgent: boolean;
  /** The id of its record, if it has one. */
  agent?: string;
  /** The rest is kept only for an agent. */
  session?: string;
  pane?: PaneRef;
  process?: ProcessRef;
  /** Its pid as a holder, if it has neither a session nor a pane to be known by. */
  pid?: string;
}

/** Finds out who a caller is. It is an agent if it has an agent's variables, or the record of a running program. */
export async function partyOf(
  reader: Reader,
  context: Pick<Registry, "env" | "policy"> & { caller: Caller },
  { name, pid }: Identity,
): Promise<Party> {
  const { caller, env } = context;
  const { given, session, pane } = declarationOf(caller.env);
  const origin = pane && originIn(caller, pane);
  const record = await agentBehind(reader, context, name);
  // A person who has suspended an agent types into the shell of that agent's pane.
  const isBeside = origin?.fromShell && record?.process && record.id !== name;
  const isProgram = record && isProgramRecord(record) && !deathOf(record, undefined, env) && !isBeside;
  if (!isProgram && !hasAgentVariables(caller)) {
    return { names: [name], isAgent: false, agent: record?.id === name ? name : undefined };
  }
  return {
    names: [...new Set([name, ...[given?.name, record?.id].flatMap((other) => other ?? [])])],
    isAgent: true,
    agent: record?.id,
    session: session?.slice(0, MAX_NAME),
    pane,
    process: origin?.process ?? record?.process,
    pid: !session && !pane && hasAgentVariables(caller) ? pid : undefined,
  };
}

/** Whether two parties have a name, a session or a pid in common, or are one program in one pane. */
export function sameParty(a: Party, b: Party): boolean {
  if (a.names.some((name) => b.names.map(foldName).includes(foldName(name)))) return true;
  if ((a.session && a.session === b.session) || (a.pid && a.pid === b.pid)) return true;
  return Boolean(a.pane && b.pane && samePane(a.pane, b.pane)) &&
    (!a.process || !b.process || sameProcess(a.process, b.process));
}

/** Whether the agent that a party was has ended, died or been removed. One that was resumed is back. */
export function isGone(party: Party, agents: Agent[], env: Env): boolean {
  const id = party.agent;
  const record = agents.find((agent) => agent.id === id) ?? agents.find(({ formerIds }) => formerIds?.includes(id!));
  if (record) return Boolean(record.dead || deathOf(record, undefined, env));
  return party.process ? hasExited(party, env) : id !== undefined;
}
