import { isProgram } from "../agents/identity/origin.ts";
import { applyReport, listAgents, saveMemory } from "../agents/registry/records.ts";
import { blankMemory } from "../agents/registry/session_memory.ts";
import { findLocation } from "../hook/attribution/location.ts";
import { chosenThread, seenInWorkspace } from "../hook/briefing/threads.ts";
import type { Context } from "../ops/context.ts";
import { releaseLeases } from "../ops/leases/release.ts";
import { BusError, hasCode } from "../platform/errors.ts";
import { type ProcessRef, processRef } from "../platform/process/processes.ts";
import { linkedThread } from "../threads/workspace_links.ts";
import type { Client } from "./client.ts";
import type { ClientAgent } from "./client_agent.ts";
import { isMadeBy, recordOf } from "./record.ts";
import { variablesOf } from "./variables.ts";

/** A session as an agent on the bus, for the length of one call. */
export interface Member extends ClientAgent {
  /** Runs operations as that agent. */
  context: Context;
  /** Its claims end when one of these does. */
  processes: ProcessRef[];
  /** The resources that it has claimed and not released. */
  claims: Set<string>;
}

/** One client's stay on the bus. */
export class Session {
  /** The program that started this server, if it can be seen. */
  readonly clientProcess: ProcessRef | undefined;
  readonly #context: Context;
  readonly #server: ProcessRef;
  readonly #claims = new Set<string>();
  #latest: Member | undefined;

  constructor(context: Context) {
    const { caller, env } = context;
    const server = caller.pid && processRef(caller.pid, env);
    if (!server) throw new BusError("no_agent", "cannot see this process, so its claims could not end with it");
    const client = caller.processes().slice(1).find(isProgram);
    this.clientProcess = client && processRef(client.pid, env);
    this.#context = context;
    this.#server = server;
  }

  /** Finds or makes the session's record. Hooks may have begun to report since the last call, or the record have gone. */
  async join(client: Client): Promise<Member> {
    const context = this.#context;
    const { caller } = context;
    const location = await findLocation(caller);
    const last = this.#latest?.agent;
    const formerId = last && isMadeBy(last, this.#server) ? last.id : undefined;
    const { agent, isGuest, thread } = await context.store.transact(async (tx) => {
      const { agent, isGuest } = await recordOf(tx, context, { client, server: this.#server, location, formerId });
      // An agent's hooks know whether the pane in its variables is its own.
      const workspace = isGuest || (agent.hooked && !agent.place) ? undefined : location.workspace;
      const memory = agent.memory ?? blankMemory();
      if (workspace || !agent.memory) {
        saveMemory(tx, agent, workspace ? await seenInWorkspace(tx, memory, workspace) : memory);
      }
      return { agent, isGuest, thread: chosenThread(caller.env) ?? (workspace && await linkedThread(tx, workspace)) };
    });
    const env = variablesOf(caller.env, { agent, client, clientPid: this.clientProcess?.pid, thread });
    // An agent with hooks outlasts its server, which it may start again or run once for each subagent.
    const processes = [this.clientProcess, agent.hooked ? undefined : this.#server].flatMap((each) => each ?? []);
    return this.#latest = {
      agent,
      isGuest,
      context: { ...context, caller: { ...caller, env } },
      processes,
      claims: this.#claims,
    };
  }

  /** Gives back the session's claims, and ends the record that it made. */
  async leave(): Promise<void> {
    if (!this.#latest) return;
    const { agent, context } = this.#latest;
    for (const resource of agent.hooked ? [] : this.#claims) {
      await releaseLeases(context, { resources: [resource] }).catch((error: unknown) => {
        if (!hasCode(error, "not_held", "inside_with")) throw error;
      });
    }
    await context.store.transact(async (tx) => {
      const own = (await listAgents(tx, context.policy)).find((each) => isMadeBy(each, this.#server));
      if (own) await applyReport(tx, { id: own.id, state: "ended" }, context.policy);
    });
  }
}
