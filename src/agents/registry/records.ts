import { paneIdKey, type PaneRef, samePane } from "../../panes/pane.ts";
import { BusError } from "../../platform/errors.ts";
import { MAX_NAME, withinLimit } from "../../platform/limits.ts";
import { type Reader, type Table, type Transaction, values } from "../../store/table.ts";
import { closeTurn } from "../answers/finished_turns.ts";
import { recordChange } from "../history/changes.ts";
import { keepFormer } from "../launches/launch_records.ts";
import { type Agent, mergeReport, positionOf, type Report, withCrash } from "./agent.ts";
import { appendChange, journalEnd } from "./journal.ts";
import { isExpired, type Policy } from "./policy.ts";
import type { SessionMemory } from "./session_memory.ts";

const AGENTS: Table<[id: string], Agent> = { name: "agent" };
const OCCUPANTS: Table<[server: string, pane: string], { id: string }> = { name: "occupant" };
// An id may have 512 bytes, and a commit has room for 80 KiB of keys.
const SWEEP_BATCH = 32;

/** The record of `id` for as long as it is stored, even if it has expired. */
export function storedAgent(reader: Reader, id: string): Promise<Agent | undefined> {
  return reader.get(AGENTS, [withinLimit("the agent's id", id, MAX_NAME)]);
}

/** The record of `id`, unless it has expired. */
export async function findAgent(reader: Reader, id: string, policy: Policy): Promise<Agent | undefined> {
  const agent = await storedAgent(reader, id);
  return agent && !isExpired(agent, policy, reader.now) ? upgraded(agent) : undefined;
}

/** Every record that has not expired, in order of registration. */
export async function listAgents(reader: Reader, policy: Policy): Promise<Agent[]> {
  const agents = (await values(reader, AGENTS)).map(upgraded);
  return agents.filter((agent) => !isExpired(agent, policy, reader.now)).sort((a, b) => a.registered - b.registered);
}

/** The agent that last reported from a pane, unless it has ended or moved. */
export async function agentInPane(reader: Reader, pane: PaneRef, policy: Policy): Promise<Agent | undefined> {
  const occupant = await reader.get(OCCUPANTS, paneIdKey(pane));
  const agent = occupant && await findAgent(reader, occupant.id, policy);
  return agent?.place && samePane(agent.place, pane) && agent.state !== "ended" ? agent : undefined;
}

/** The refusal of an id that has no record. */
export function unknownAgent(id: string): BusError {
  return new BusError("not_found", `unknown agent ${id}`, { hint: "`muxbus list` shows who is registered" });
}

/** The refusal of a new agent whose name a live one has. */
export function nameTaken({ id, pane }: Pick<Agent, "id" | "pane">): BusError {
  return new BusError("name_taken", `${id} is already running${pane ? ` in pane ${pane}` : ""}`, {
    hint: `choose another name, or forget that one with \`muxbus remove --id ${id}\``,
  });
}

/** Merges a report into its record and journals the change. A refused report writes nothing. */
export async function applyReport(tx: Transaction, report: Report, policy: Policy): Promise<Agent> {
  withinLimit("the state", report.state ?? "", MAX_NAME);
  const old = await findAgent(tx, report.id, policy);
  if (report.ifPosition !== undefined) {
    if (!old) throw unknownAgent(report.id);
    if (report.ifPosition !== positionOf(old)) return old;
  }
  const position = journalEnd(tx) + 1;
  const agent = await closeTurn(tx, old, mergeReport(old, report, position, tx.now));
  if (old && old.pane !== agent.pane) await vacate(tx, old);
  if (report.place) tx.set(OCCUPANTS, paneIdKey(report.place), { id: agent.id });
  tx.set(AGENTS, [agent.id], agent);
  appendChange(tx, { type: "changed", position, agent: { ...agent, memory: undefined } });
  await recordChange(tx, old, agent);
  return agent;
}

/** Gives a record the failure `crash`. The agent has not reported, so only those who wait for a failure wake. */
export async function applyCrash(tx: Transaction, old: Agent): Promise<void> {
  const position = journalEnd(tx) + 1;
  const agent = await closeTurn(tx, old, withCrash(old, position, tx.now));
  tx.set(AGENTS, [agent.id], agent);
  appendChange(tx, { type: "changed", position, agent: { ...agent, memory: undefined }, isCrash: true });
  await recordChange(tx, old, agent);
}

/** Stores a record that was made elsewhere, with its own time. It takes no pane from an agent that has one. */
export async function restoreAgent(
  tx: Transaction,
  record: Omit<Agent, "registered" | "reached">,
  policy: Policy,
): Promise<void> {
  const position = journalEnd(tx) + 1;
  const agent: Agent = { ...record, registered: position, reached: [[record.state, position]] };
  const occupant = agent.place && await agentInPane(tx, agent.place, policy);
  if (agent.place && !occupant) tx.set(OCCUPANTS, paneIdKey(agent.place), { id: agent.id });
  tx.set(AGENTS, [agent.id], agent);
  appendChange(tx, { type: "changed", position, agent });
}

/** Changes what an agent's hooks remember. It does not count as a report, so no waiter wakes. */
export function saveMemory(tx: Transaction, agent: Agent, memory: SessionMemory): void {
  tx.set(AGENTS, [agent.id], { ...agent, memory });
}

/** Deletes a record and journals that. `resume` can still find it. */
export async function removeAgent(tx: Transaction, agent: Agent, why: "asked" | "expired" = "asked"): Promise<void> {
  keepFormer(tx, agent, why === "asked");
  await vacate(tx, agent);
  tx.delete(AGENTS, [agent.id]);
  appendChange(tx, { type: "removed", position: journalEnd(tx) + 1, id: agent.id });
}

/** Deletes a batch of expired records. Returns whether more are left. */
export async function sweepAgents(tx: Transaction, policy: Policy): Promise<boolean> {
  const expired = (await values(tx, AGENTS)).filter((agent) => isExpired(agent, policy, tx.now));
  for (const agent of expired.slice(0, SWEEP_BATCH)) await removeAgent(tx, agent, "expired");
  return expired.length > SWEEP_BATCH;
}

/** A record from an earlier release or from an export has no `blockedAtStart`, and tells it only by this message. */
function upgraded(agent: Agent): Agent {
  if (agent.state !== "blocked" || agent.blockedAtStart !== undefined) return agent;
  return { ...agent, blockedAtStart: Boolean(agent.message?.startsWith("awaiting an answer before it starts")) };
}

async function vacate(tx: Transaction, { id, place }: Agent): Promise<void> {
  if (place && (await tx.get(OCCUPANTS, paneIdKey(place)))?.id === id) tx.delete(OCCUPANTS, paneIdKey(place));
}
