// Copies what a multiplexer has detected into the registry. An agent is *listed* if the server's answer shows it, and its
// *trace* is what the last round remembered of its terminal. The first row that fits applies.
//
// | Listed | Case                                                | Its record                                            |
// | ------ | --------------------------------------------------- | ----------------------------------------------------- |
// | no     | Its process runs: suspended, or in a live handoff   | stays; the trace follows the process                  |
// | no     | The record names this terminal                      | moves to a terminal with the same session, else ends  |
// | no     | It reports for itself, and its terminal is gone     | ends, if nothing else shows that the agent lives      |
// | yes    | The trace or the record is newer than the answer    | stays until the next round                            |
// | yes    | It reports for itself                               | is left alone; a mirrored duplicate is removed        |
// | yes    | A command, such as `spawn`, made a record for it    | keeps its id, and gets the detected states            |
// | yes    | The mirror made a record for it                     | gets the states, and a new name between two turns     |
// | yes    | It has no record                                    | is made: under its name, session's old id or pane id  |
//
// rules.ts has the table of which states those are.
import { adapterOf } from "../../panes/adapters.ts";
import type { DetectedAgent, Snapshot } from "../../panes/multiplexer.ts";
import { type PaneRef, serverKey, type ServerRef } from "../../panes/pane.ts";
import { judgePane, type PaneStatus } from "../../panes/snapshots.ts";
import type { ProcessRef } from "../../platform/process/processes.ts";
import type { Transaction } from "../../store/table.ts";
import { formerIdsAfterRename } from "../identity/record_ids.ts";
import { type Agent, isInTurn, positionOf, type Report } from "../registry/agent.ts";
import { renameBeliefs } from "../registry/beliefs.ts";
import { journalEnd } from "../registry/journal.ts";
import type { Policy } from "../registry/policy.ts";
import { applyReport, listAgents, removeAgent } from "../registry/records.ts";
import { canCrash } from "../status/crash.ts";
import type { AgentProcesses } from "./processes.ts";
import {
  type AgentPane,
  agentPanes,
  contradicts,
  isMirrored,
  isOutOfStep,
  progressAfter,
  statesBetween,
} from "./rules.ts";
import { dropTrace, saveTrace, type Trace, tracesOf } from "./traces.ts";

// A commit holds 1,000 writes, and a change makes up to twelve. The rest waits for the next round.
const MAX_CHANGES = 70;

/** A server's answer, with what was found out about it before the transaction. */
export interface Evidence {
  server: ServerRef;
  snapshot: Snapshot;
  processes: AgentProcesses;
  /** The journal positions of the `working` reports whose turns the multiplexer has missed. */
  missedTurns: ReadonlySet<number>;
}

/** The record that stands for a listed agent, and who made it. With no record yet, the mirror will make one. */
type OwnRecord = { author: "agent" | "command"; record: Agent } | { author: "mirror"; record?: Agent };

/** Brings the registry in line with one answer of one server. It writes only what has changed. */
export class Mirror {
  readonly #tx: Transaction;
  readonly #policy: Policy;
  readonly #evidence: Evidence;
  readonly #listed: AgentPane[];
  #records = new Map<string, Agent>();

  constructor(tx: Transaction, policy: Policy, evidence: Evidence) {
    this.#tx = tx;
    this.#policy = policy;
    this.#evidence = evidence;
    this.#listed = agentPanes(evidence.snapshot);
  }

  /** Makes the changes. */
  async apply(): Promise<void> {
    const [tx, { server, processes }] = [this.#tx, this.#evidence];
    const full = journalEnd(tx) + MAX_CHANGES;
    this.#records = new Map((await listAgents(tx, this.#policy)).map((agent) => [agent.id, agent]));
    const traces = await tracesOf(tx, server);

    const unlisted = traces.filter(({ terminal }) => !this.#listed.some(({ ref }) => ref.instance === terminal));
    for (const trace of unlisted) {
      if (journalEnd(tx) >= full) return;
      const process = processes.get(trace.terminal);
      if (process) traces.push(await this.#keepUnlisted(trace, process));
      else await this.#endUnlisted(trace);
    }

    for (const pane of this.#listed) {
      if (journalEnd(tx) >= full) return;
      const before = traces.findLast(({ terminal }) => terminal === pane.ref.instance);
      if (before && this.#isNewerThanAnswer(before, pane)) continue;
      if (before) await this.#followHandoff(before);
      const trace = await this.#mirrorListed(pane, before);
      if (JSON.stringify(trace) !== JSON.stringify(before)) saveTrace(tx, server, trace);
    }
  }

  /** Keeps the trace of an agent whose process runs, and moves it to the new terminal of that process, if any. */
  async #keepUnlisted(trace: Trace, process: ProcessRef): Promise<Trace> {
    const { server, snapshot, processes } = this.#evidence;
    const newPane = snapshot.panes.find(({ ref: { instance } }) =>
      instance !== trace.terminal && isSameProcess(processes.get(instance), process)
    );
    const kept = { ...trace, unclear: true, ...(newPane && { terminal: newPane.ref.instance, changes: 0 }) };
    if (newPane) dropTrace(this.#tx, server, trace);
    if (newPane || !trace.unclear) saveTrace(this.#tx, server, kept);
    if (newPane) await this.#followHandoff(kept);
    return kept;
  }

  async #endUnlisted(trace: Trace): Promise<void> {
    const record = this.#records.get(trace.id);
    const report = record && this.#lastReport(record, trace);
    if (report) await this.#report(report);
    dropTrace(this.#tx, this.#evidence.server, trace);
  }

  /** What to report, if anything, of an agent that is no longer listed and has no process that runs. */
  #lastReport(record: Agent, { terminal, reported }: Trace): Report | undefined {
    const { id, place, session } = record;
    if (!place || record.state === "ended") return undefined;
    // After a restart or a handoff, the same session is in a new terminal.
    const newPane = this.#listed.find(({ agent }) => session && agent.session === session);
    // A bare `ended` would pass for word of a clean exit.
    const crash = record.failure?.kind === "crash" ? record.failure : undefined;
    if (place.instance === terminal) {
      return newPane ? { id, place: newPane.ref } : { id, state: "ended", failure: crash };
    }
    const hasTerminal = this.#evidence.snapshot.panes.some(({ ref }) => ref.instance === terminal);
    if (newPane || hasTerminal || record.process || reported !== positionOf(record)) return undefined;
    // An agent's own reports name no terminal, so without one the record would pass for the next pane with that id.
    const failure = crash ?? (canCrash(record) ? { kind: "crash" as const } : undefined);
    return { id, state: "ended", place: { ...place, instance: terminal }, failure };
  }

  #isNewerThanAnswer(before: Trace, { agent }: AgentPane): boolean {
    // Another process has already written a later answer.
    if (before.changes > agent.changes) return true;
    // The record got its pane after the question was put, so the server was not asked where that pane is now.
    return this.#judge(this.#records.get(before.id)?.place)?.status === "unknown";
  }

  /** Points a record at the terminal that its process runs in, if a handoff has replaced the ids on record. */
  async #followHandoff({ id, terminal, process }: Trace): Promise<void> {
    const record = this.#records.get(id);
    if (!process || !record?.place || record.state === "ended") return;
    if (!isSameProcess(process, this.#evidence.processes.get(terminal))) return;
    if (this.#judge(record.place)?.status !== "gone") return;
    await this.#report({ id, place: { ...record.place, instance: terminal }, process: record.process });
  }

  /** Updates the record of a listed agent, and returns its new trace. */
  async #mirrorListed(pane: AgentPane, before: Trace | undefined): Promise<Trace> {
    const { agent, ref: { instance: terminal } } = pane;
    const process = this.#evidence.processes.get(terminal);
    const trace = { terminal, process, ...progressAfter(before, agent), name: agent.name ?? before?.name };
    const { author, record } = await this.#ownRecord(pane, before);
    if (author === "agent") return { ...trace, id: record.id, author, reported: positionOf(record) };

    const passed = this.#statesPassed(agent, before, record);
    // Whoever waits for a turn knows the agent by the id that it had then, so a new name waits for the turn's end.
    const isBusy = record !== undefined && (passed.length > 0 || isInTurn(trace.status));
    const mayRename = author === "mirror" && !isBusy && agent.name !== before?.name;
    const id = await this.#chooseId(pane, record, mayRename);
    const states = passed.length > 0 ? passed : this.#statesToCatchUp(id, record, trace.status, !before);
    await this.#reportStates(id, states, pane, record);

    // A command's record under an id that the mirror would have chosen is the mirror's to rename from now on.
    const isOwn = author === "mirror" || id === pane.ref.id || (!before && id === agent.name);
    return { ...trace, name: isBusy ? before?.name : trace.name, id, author: isOwn ? "mirror" : "command" };
  }

  /** Picks among the records in a pane. The mirror's own gives way to any other, and is removed. */
  async #ownRecord(pane: AgentPane, before: Trace | undefined): Promise<OwnRecord> {
    const inPane = [...this.#records.values()]
      .filter((record) => this.#isIn(record, pane) && (record.state !== "ended" || record.id === before?.id))
      .sort((a, b) => positionOf(b) - positionOf(a));
    const mirrored = inPane.find(({ id }) => before?.author === "mirror" && id === before.id);
    const selfReported = inPane.find((record) => reportsForItself(record, pane, before));
    const other = selfReported ?? inPane.find((record) => record !== mirrored);
    if (!other) return { author: "mirror", record: mirrored };
    if (mirrored && mirrored !== other) await this.#remove(mirrored);
    return { author: selfReported ? "agent" : "command", record: other };
  }

  /** The states that an agent has gone through since the last round. */
  #statesPassed(agent: DetectedAgent, before: Trace | undefined, record: Agent | undefined): string[] {
    // `done` turns `idle` when a person views the pane, which says nothing of a turn that has yet to be noticed.
    const states = (before ? statesBetween(before, agent) : [])
      .filter((state) => state !== "idle" || record?.state !== "working");
    return states.length === 0 && record && this.#evidence.missedTurns.has(positionOf(record)) ? ["done"] : states;
  }

  /** The state that the record `id` needs though the status has not changed. `old` is the record before any rename. */
  #statesToCatchUp(id: string, old: Agent | undefined, status: string, isFirstRound: boolean): string[] {
    const record = this.#records.get(id);
    if (!record) return [old?.state ?? status];
    const isBehind = isOutOfStep(record, status, this.#tx.now) || (isFirstRound && contradicts(status, record.state));
    return isBehind ? [status] : [];
  }

  /** Reports each state with what the pane shows of the agent. With no state, it reports only if those facts are new. */
  async #reportStates(id: string, states: string[], pane: AgentPane, old: Agent | undefined): Promise<void> {
    const { agent, ref } = pane;
    const record = this.#records.get(id);
    const process = this.#evidence.processes.get(ref.instance);
    // The id from before a move is kept, since it is the one in the agent's environment.
    const place = { ...ref, id: old?.place?.id ?? ref.id };
    const facts = { agent: agent.kind || undefined, cwd: pane.cwd || undefined, session: agent.session };
    const formerIds = old && old.id !== id ? formerIdsAfterRename(old) : undefined;
    if (old && formerIds) await renameBeliefs(this.#tx, old.id, id);
    const hasNews = record?.place?.instance !== place.instance || !isSameProcess(record.process, process) ||
      (["agent", "cwd", "session"] as const).some((field) => facts[field] && facts[field] !== record[field]);
    for (const state of states.length === 0 && hasNews ? [undefined] : states) {
      await this.#report({ id, state, place, process, formerIds, ...facts, session: agent.session ?? old?.session });
    }
  }

  /** The id that the agent goes by from now on. A record under its old id, or an ended one under the new, is removed. */
  async #chooseId({ agent, ref }: AgentPane, record: Agent | undefined, mayRename: boolean): Promise<string> {
    const isFree = (id: string): boolean => (this.#records.get(id)?.state ?? "ended") === "ended";
    const name = agent.name && isFree(agent.name) ? agent.name : undefined;
    if (record && !(mayRename && name)) return record.id;
    const resumed = [...this.#records.values()]
      .find(({ state, session }) => state === "ended" && session === agent.session);
    let id = name ?? resumed?.id ?? ref.id;
    // Another server may have a pane with the same id.
    for (let number = 2; !isFree(id); number++) id = `${ref.id}-${number}`;
    for (const old of new Set([record, this.#records.get(id)])) if (old) await this.#remove(old);
    return id;
  }

  #isIn({ place }: Agent, pane: AgentPane): boolean {
    const found = this.#judge(place);
    return found?.status === "present" && found.info === pane;
  }

  /** Undefined for a pane of another server. */
  #judge(pane: PaneRef | undefined): PaneStatus | undefined {
    const { server, snapshot } = this.#evidence;
    return pane && serverKey(pane) === serverKey(server) ? judgePane(pane, snapshot) : undefined;
  }

  async #report(report: Report): Promise<void> {
    this.#records.set(report.id, await applyReport(this.#tx, report, this.#policy));
  }

  async #remove(record: Agent): Promise<void> {
    await removeAgent(this.#tx, record);
    this.#records.delete(record.id);
  }
}

function reportsForItself(record: Agent, { agent, ref }: AgentPane, before: Trace | undefined): boolean {
  // `thread register` writes one record from inside the pane, and no report follows it. The pane shows the same name,
  // unless it held only a shell then.
  const fromShell = !agent.name && record.state === "idle" && !record.agent && !record.process;
  const onlyRegistered = !record.hooked && before?.author !== "agent" && record.registered === positionOf(record) &&
    (fromShell || agent.name === adapterOf(ref)?.labelFor(record.id));
  return !isMirrored(record) && !onlyRegistered;
}

function isSameProcess(a: ProcessRef | undefined, b: ProcessRef | undefined): boolean {
  return a?.pid === b?.pid && a?.started === b?.started && a?.space === b?.space;
}
