import { paneFromId } from "../../panes/current_pane.ts";
import { type PaneRef, samePane } from "../../panes/pane.ts";
import type { Env } from "../../platform/env.ts";
import { MAX_BODY, withinLimit } from "../../platform/limits.ts";
import type { ProcessRef } from "../../platform/process/processes.ts";
import { collapse, firstChars } from "../../platform/text.ts";
import { type Failure, type FailureKind, mergeFailure, type ReportedFailure } from "./failure.ts";
import type { SessionMemory } from "./session_memory.ts";
import { stateName } from "./states.ts";

const TEXT_FIELDS = ["message", "agent", "pane", "cwd", "session"] as const;
const STATES_REMEMBERED = 12;

/** What stands for the harness in a record that `muxbus mcp` has made for its client. */
export const MCP_KIND: string = "mcp";

/** The fields of an agent that every client of the bus sees. */
export interface AgentFields {
  id: string;
  state: string;
  message: string | null;
  /** The name of its harness, such as `claude`. */
  agent: string | null;
  /** The bare id of its pane. */
  pane: string | null;
  cwd: string | null;
  /** The id of its session, for `resume`. */
  session: string | null;
}

/** An agent's stored record. */
export interface Agent extends AgentFields {
  /** When it last reported, in epoch milliseconds. */
  updated: number;
  /** The journal position of its first report. */
  registered: number;
  /** The journal position at which it last had each recent state, oldest first. */
  reached: [state: string, position: number][];
  /** Its pane in full, with the server and the machine (`host`). Absent when a client gave only the pane's id. */
  place?: PaneRef;
  /** Its program, where that could be told. The program's exit is the agent's death. */
  process?: ProcessRef;
  /** While it is `blocked`: whether the dialog came before its program had started, so that no turn runs behind it. */
  blockedAtStart?: boolean;
  /** Its hooks report for it, so it is also told news between tool calls. */
  hooked?: boolean;
  /** The name that it was given, if another running agent had that id. */
  namesakeOf?: string;
  /** Its ids before it was renamed, oldest first. */
  formerIds?: string[];
  /** What its hooks remember between calls. The journal leaves this out. */
  memory?: SessionMemory;
  /** Its latest turn: the journal position at which it began and, if a hook told, the digest of its prompt. */
  turn?: { position: number; prompt?: string };
  /** What went wrong last, until it works again or someone acknowledges it. */
  failure?: Failure;
  /** The id of the agent that spawned it. */
  lead?: string;
  /** muxbus opened its pane, and so may split or close that pane. */
  spawned?: true;
  /** `stop` has ended it or is about to, so its death is no crash. */
  stopped?: true;
  /** Its crash has been recorded. This outlasts an `ack`, so that one crash is one failure. */
  dead?: true;
  /** Its latest failure, even if that is over, with its journal position. */
  lastFailure?: Failure & { position: number };
  /** When the turn and the dialog that are under way began, in epoch milliseconds. */
  turnSince?: number;
  blockedSince?: number;
}

/** An agent as the socket protocol and `--json` show it. */
export interface AgentJson extends AgentFields {
  /** Epoch seconds. */
  updated: number;
  failure: FailureKind | null;
  /** When its usage limit lifts, in epoch seconds. */
  resets_at: number | null;
}

/** A change to a record. An absent or null field keeps its value, and "" clears it. */
export interface Report extends Partial<Record<typeof TEXT_FIELDS[number] | "state", string | null>> {
  id: string;
  place?: PaneRef | null;
  /** A report that names a pane replaces the process too, even with nothing. */
  process?: ProcessRef;
  memory?: SessionMemory;
  /** Absent, it lasts while the state is `blocked` and the message stays. */
  blockedAtStart?: boolean;
  namesakeOf?: string;
  formerIds?: string[];
  /** A new turn begins, with this prompt. */
  prompt?: string;
  /** Null clears it. Absent, it lasts until a new start and, unless it is a crash, a new turn or any state but `ended`. */
  failure?: ReportedFailure | null;
  lead?: string;
  /** Absent, it lasts until the agent leaves its pane. */
  spawned?: boolean;
  /** Absent, it lasts until the agent starts again. */
  stopped?: boolean;
  /** Apply it only if the record's last report stands at this journal position. */
  ifPosition?: number;
}

/** The id `id`, and then those that its record had before a rename. */
export function withFormerIds(id: string, agent: Pick<Agent, "formerIds"> | undefined): string[] {
  return [id, ...agent?.formerIds ?? []];
}

/** The journal position of an agent's last report. */
export function positionOf(agent: Agent): number {
  return agent.reached.at(-1)?.[1] ?? agent.registered;
}

/** An agent's pane. A bare id from a socket client is taken to be on the server that `env` is from. */
export function paneOf(agent: Pick<Agent, "place" | "pane">, env: Env): PaneRef | undefined {
  return agent.place ?? (agent.pane ? paneFromId(agent.pane, env) : undefined);
}

/** The short form of a prompt, by which a turn is known. */
export function promptDigest(prompt: string): string {
  return firstChars(collapse(prompt.slice(0, 4096)), 120).trimEnd();
}

/** Whether a digest is that of `prompt`, or of `prompt` and the queued ones that its program has joined to it. */
export function beginsWithPrompt(digest: string, prompt: string): boolean {
  const own = promptDigest(prompt);
  return own === "" || `${digest} `.startsWith(`${own} `);
}

/** The record after `report`, which stands at `position` in the journal. */
export function mergeReport(old: Agent | undefined, report: Report, position: number, now: number): Agent {
  const state = stateName(report.state || old?.state || "unknown");
  const earlier = (old?.reached ?? []).filter(([name]) => name !== state).slice(1 - STATES_REMEMBERED);
  const agent: Agent = {
    message: null,
    agent: null,
    pane: null,
    cwd: null,
    session: null,
    registered: position,
    ...old,
    id: report.id,
    state,
    updated: now,
    reached: [...earlier, [state, position]],
  };
  for (const field of TEXT_FIELDS) agent[field] = (report[field] ?? agent[field]) || null;
  if (report.place) [agent.place, agent.pane] = [report.place, report.place.id];
  else if (agent.place?.id !== agent.pane) delete agent.place;
  const inPane = Boolean(report.place) || typeof report.pane === "string";
  if (inPane || report.process) agent.process = report.process;
  const sameDialog = agent.message === old?.message && old.blockedAtStart;
  if (state === "blocked") agent.blockedAtStart = report.blockedAtStart ?? Boolean(sameDialog);
  else delete agent.blockedAtStart;
  if (report.namesakeOf) agent.namesakeOf = report.namesakeOf;
  else if (report.namesakeOf === "") delete agent.namesakeOf;
  if (report.formerIds) agent.formerIds = report.formerIds;
  if (report.memory) [agent.memory, agent.hooked] = [report.memory, true];
  if (report.prompt !== undefined) agent.turn = { position, prompt: promptDigest(report.prompt) };
  else if (isInTurn(state) && !isInTurn(old?.state)) agent.turn = { position };
  if (report.lead) agent.lead = report.lead;
  else if (report.lead === "") delete agent.lead;
  const hasLeftPane = old?.place && !(agent.place && samePane(old.place, agent.place));
  if (report.spawned ?? (old?.spawned && !hasLeftPane)) agent.spawned = true;
  else delete agent.spawned;
  if (report.stopped ?? (old?.stopped && !startsAgain(old, agent))) agent.stopped = true;
  else delete agent.stopped;
  if (old && !isStillDead(old, agent, report)) delete agent.dead;
  setFailure(agent, mergeFailure(old && standingFailure(old, agent, report), report.failure, now), old, position);
  if (isInTurn(state)) agent.turnSince = report.prompt === undefined && !old?.dead && old?.turnSince || now;
  else delete agent.turnSince;
  if (state === "blocked") agent.blockedSince = !old?.dead && old?.blockedSince || now;
  else delete agent.blockedSince;
  const texts = [agent.id, state, ...TEXT_FIELDS.map((field) => agent[field])];
  withinLimit(`the record of ${agent.id}`, texts.join(""), MAX_BODY);
  return agent;
}

/** Whether a report shows a new run of an agent: another process, or life after its end. */
export function startsAgain(old: Agent, next: Agent): boolean {
  if (next.state === "ended") return false;
  const [was, is] = [old.process, next.process];
  return old.state === "ended" || Boolean(was && is && (was.pid !== is.pid || was.started !== is.started));
}

/** The record with its crash, which stands at `position` in the journal. A crash is no report, so the rest stays. */
export function withCrash(old: Agent, position: number, now: number): Agent {
  const agent = { ...old };
  setFailure(agent, { kind: "crash", at: now }, old, position);
  return agent;
}

/** Whether a record has a failure that its last version had not. */
export function isNewFailure(old: Agent | undefined, { failure }: Agent): boolean {
  return failure !== undefined && (failure.kind !== old?.failure?.kind || failure.at !== old.failure.at);
}

function setFailure(agent: Agent, failure: Failure | undefined, old: Agent | undefined, position: number): void {
  if (!failure) return void delete agent.failure;
  agent.failure = failure;
  if (isNewFailure(old, agent)) agent.lastFailure = { ...failure, position };
  if (failure.kind === "crash") agent.dead = true;
}

/** A dead program's last hooks may still come. If one tells of its end, it had left cleanly after all. */
function isStillDead(old: Agent, next: Agent, report: Report): boolean {
  if (next.state === "ended") return old.state === "ended" || Boolean(next.stopped) || report.failure?.kind === "crash";
  if (startsAgain(old, next) || next.pane !== old.pane || next.place?.instance !== old.place?.instance) return false;
  const isAck = report.failure === null && !report.place && !report.memory;
  return isAck || !report.state || next.process !== undefined && old.process !== undefined;
}

function standingFailure(old: Agent, next: Agent, report: Report): Failure | undefined {
  if (old.failure?.kind === "crash") return next.dead && !next.stopped ? old.failure : undefined;
  if (next.state === "ended") return old.failure;
  const over = next.state !== old.state || report.prompt !== undefined || startsAgain(old, next);
  return over ? undefined : old.failure;
}

/** The public form of a record. */
export function agentJson({ id, state, message, agent, pane, cwd, session, updated, failure }: Agent): AgentJson {
  return {
    ...{ id, state, message, agent, pane, cwd, session },
    updated: updated / 1000,
    failure: failure?.kind ?? null,
    resets_at: failure?.resetsAt === undefined ? null : failure.resetsAt / 1000,
  };
}

/** Whether an agent is told news, by its hooks or in the results of its MCP tools. */
export function hearsNews({ hooked, memory }: Agent): boolean {
  return Boolean(hooked || memory);
}

/** Whether a state is that of a turn under way. */
export function isInTurn(state: string | undefined): boolean {
  return state === "working" || state === "blocked";
}
