import { adapterOf } from "../../panes/adapters.ts";
import type { DetectedAgent, PaneInfo, Snapshot } from "../../panes/multiplexer.ts";
import { type PaneRef, serverKey, type ServerRef } from "../../panes/pane.ts";
import { judgePane, type PaneStatus } from "../../panes/snapshots.ts";
import type { ProcessRef } from "../../platform/process/processes.ts";
import type { Transaction } from "../../store/table.ts";
import { type Agent, isInTurn, positionOf, type Report } from "../registry/agent.ts";
import type { Programs } from "./programs.ts";
import { isMirrored, isOutOfStep, progressAfter, statesBetween } from "./rules.ts";
import { dropTrace, saveTrace, type Trace, tracesOf } from "./traces.ts";
import { journalEnd } from "../registry/journal.ts";
import type { Policy } from "../registry/policy.ts";
import { applyReport, listAgents, removeAgent } from "../registry/records.ts";

// A commit holds 1,000 writes, and a change makes up to five. The rest waits for the next round.
const MAX_CHANGES = 120;

/** A server's answer, with what was found out about it before the transaction. */
export interface Evidence extends Snapshot {
  programs: Programs;
  /** The journal positions of the `working` reports whose turns herdr has missed. */
  missedTurns: ReadonlySet<number>;
}

/** Brings the registry in line with one answer of one herdr server. It writes only what has changed. */
export class Mirror {
  readonly #tx: Transaction;
  readonly #policy: Policy;
  readonly #server: ServerRef;
  readonly #snapshot: Evidence;
  #records = new Map<string, Agent>();

  constructor(tx: Transaction, policy: Policy, server: ServerRef, snapshot: Evidence) {
    this.#tx = tx;
    this.#policy = policy;
    this.#server = server;
    this.#snapshot = snapshot;
  }

  /** Makes the changes. */
  async apply(): Promise<void> {
    const tx = this.#tx;
    const full = journalEnd(tx) + MAX_CHANGES;
    this.#records = new Map((await listAgents(tx, this.#policy)).map((agent) => [agent.id, agent]));
    const traces = await tracesOf(tx, this.#server);
    const panes = this.#snapshot.panes.filter((pane) => pane.agent);
    for (const trace of traces.filter(({ terminal }) => !panes.some((pane) => pane.ref.instance === terminal))) {
      if (journalEnd(tx) >= full) return;
      const process = this.#snapshot.programs.get(trace.terminal);
      if (process) traces.push(this.#outlive(trace, process));
      else {
        await this.#vanish(trace);
        dropTrace(tx, this.#server, trace);
      }
    }
    for (const pane of panes) {
      const before = traces.findLast(({ terminal }) => terminal === pane.ref.instance);
      if (journalEnd(tx) >= full) return;
      // Another process has already written a later answer.
      if (before && before.changes > pane.agent!.changes) continue;
      // Its record has changed since the question was put, which therefore did not cover the pane that it names.
      const place = before && this.#records.get(before.id)?.place;
      if (place && this.#judge(place)?.status === "unknown") continue;
      if (before) await this.#relocate(before);
      const trace = await this.#follow(pane, pane.agent!, before);
      if (JSON.stringify(trace) !== JSON.stringify(before)) saveTrace(tx, this.#server, trace);
    }
  }

  /** Keeps an agent whose program runs though herdr does not list it, and follows it to its terminal after a handoff. */
  #outlive(trace: Trace, process: ProcessRef): Trace {
    const { panes, programs } = this.#snapshot;
    const heir = panes.find(({ ref, agent }) => agent && isSameProcess(programs.get(ref.instance), process));
    const kept = { ...trace, unclear: true, ...(heir && { terminal: heir.ref.instance, changes: 0 }) };
    if (heir) dropTrace(this.#tx, this.#server, trace);
    if (heir || !trace.unclear) saveTrace(this.#tx, this.#server, kept);
    return kept;
  }

  /** Points a record at the terminal that its program runs in, if a handoff has made the ids on record worthless. */
  async #relocate({ id, terminal, process }: Trace): Promise<void> {
    const record = this.#records.get(id);
    if (!process || !record?.place || record.state === "ended") return;
    if (!isSameProcess(process, this.#snapshot.programs.get(terminal))) return;
    if (this.#judge(record.place)?.status !== "gone") return;
    await this.#report({ id, place: { ...record.place, instance: terminal }, process: record.process });
  }

  async #vanish({ id, terminal, reported }: Trace): Promise<void> {
    const record = this.#records.get(id);
    if (!record?.place || record.state === "ended") return;
    const { place, session } = record;
    // After a restart or a handoff, herdr has the same session in a new terminal.
    const heir = this.#snapshot.panes.find((pane) => session && pane.agent?.session === session);
    if (place.instance === terminal) {
      return await this.#report(heir ? { id, place: heir.ref } : { id, state: "ended" });
    }
    // Its own reports name no terminal, so without this it would be taken for the next pane that gets its id.
    const lost = !heir && !this.#snapshot.panes.some((pane) => pane.ref.instance === terminal);
    if (lost && !record.process && reported === positionOf(record)) {
      await this.#report({ id, state: "ended", place: { ...place, instance: terminal } });
    }
  }

  async #follow(pane: PaneInfo, agent: DetectedAgent, before: Trace | undefined): Promise<Trace> {
    const terminal = pane.ref.instance;
    const process = this.#snapshot.programs.get(terminal);
    const seen = { terminal, process, ...progressAfter(before, agent), name: agent.name ?? before?.name };
    const here = [...this.#records.values()]
      .filter((record) => this.#isIn(record.place, pane) && (record.state !== "ended" || record.id === before?.id))
      .sort((a, b) => positionOf(b) - positionOf(a));
    const mirrored = here.find(({ id }) => before?.author === "mirror" && id === before.id);
    const hookAgent = here.find((record) => reportsForItself(record, agent, before));
    const kept = hookAgent ?? here.find((record) => record !== mirrored) ?? mirrored;
    if (mirrored && mirrored !== kept) await this.#remove(mirrored);
    if (hookAgent) return { ...seen, id: hookAgent.id, author: "agent", reported: positionOf(hookAgent) };

    // A person's look turns herdr's `done` into `idle`, which says nothing of a turn that herdr has yet to notice.
    const states = (before ? statesBetween(before, agent) : [])
      .filter((state) => state !== "idle" || kept?.state !== "working");
    if (states.length === 0 && kept && this.#snapshot.missedTurns.has(positionOf(kept))) states.push("done");
    // Whoever waits for a turn knows the agent by the id that it had then, so a new name waits for the turn's end.
    const isBusy = kept !== undefined && (states.length > 0 || isInTurn(seen.status));
    const id = await this.#idFor(pane, agent, kept, kept === mirrored && !isBusy && agent.name !== before?.name);
    const record = this.#records.get(id);
    if (kept && !record) states.push(kept.state);
    const isBehind = !record || isOutOfStep(record, seen.status, this.#tx.now) ||
      (!before && isKnownToDiffer(record.state, seen.status));
    if (states.length === 0 && isBehind) states.push(seen.status);
    // The id from before a move is kept, since it is the one in the agent's environment.
    const place = { ...pane.ref, id: kept?.place?.id ?? pane.ref.id };
    const facts = { agent: agent.kind || undefined, cwd: pane.cwd || undefined, session: agent.session };
    const differs = record?.place?.instance !== place.instance || !isSameProcess(record.process, process) ||
      (["agent", "cwd", "session"] as const).some((field) => facts[field] && facts[field] !== record[field]);
    for (const state of states.length === 0 && differs ? [undefined] : states) {
      await this.#report({ id, state, place, process, ...facts, session: agent.session ?? kept?.session });
    }
    const isOwn = !kept || kept === mirrored || id === pane.ref.id || (!before && id === agent.name);
    return { ...seen, name: isBusy ? before?.name : seen.name, id, author: isOwn ? "mirror" : "command" };
  }

  /** The id that the agent goes by from now on. Any record that stands in the way has ended, and is removed. */
  async #idFor(pane: PaneInfo, agent: DetectedAgent, kept: Agent | undefined, renamed: boolean): Promise<string> {
    const isFree = (id: string): boolean => (this.#records.get(id)?.state ?? "ended") === "ended";
    const name = agent.name && isFree(agent.name) ? agent.name : undefined;
    if (kept && !(renamed && name)) return kept.id;
    const resumed = [...this.#records.values()]
      .find(({ state, session }) => state === "ended" && session === agent.session);
    let id = name ?? resumed?.id ?? pane.ref.id;
    // Each herdr session counts its panes from w1:p1.
    for (let number = 2; !isFree(id); number++) id = `${pane.ref.id}-${number}`;
    for (const old of new Set([kept, this.#records.get(id)])) if (old) await this.#remove(old);
    return id;
  }

  #isIn(place: PaneRef | undefined, pane: PaneInfo): boolean {
    const found = place && this.#judge(place);
    return found?.status === "present" && found.info === pane;
  }

  #judge(place: PaneRef): PaneStatus | undefined {
    return serverKey(place) === serverKey(this.#server) ? judgePane(place, this.#snapshot) : undefined;
  }

  async #report(report: Report): Promise<void> {
    this.#records.set(report.id, await applyReport(this.#tx, report, this.#policy));
  }

  async #remove(record: Agent): Promise<void> {
    await removeAgent(this.#tx, record);
    this.#records.delete(record.id);
  }
}

function reportsForItself(record: Agent, { name }: DetectedAgent, before: Trace | undefined): boolean {
  // `thread register` writes one record from inside the pane and gives herdr the same name. No report follows it.
  const onlyRegistered = !record.hooked && before?.author !== "agent" && record.registered === positionOf(record) &&
    name === (record.place && adapterOf(record.place)?.labelFor(record.id));
  return !isMirrored(record) && !onlyRegistered;
}

function isSameProcess(a: ProcessRef | undefined, b: ProcessRef | undefined): boolean {
  return a?.pid === b?.pid && a?.started === b?.started && a?.space === b?.space;
}

function isKnownToDiffer(state: string, status: string): boolean {
  return status !== "unknown" && state !== status && !(state === "done" && status === "idle");
}
