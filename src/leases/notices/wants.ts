// What an agent was denied, kept until it has heard that the thing is free. The notice is a mention, so it also wakes.
//
// | The thing is…            | With no notice yet | With a notice that waits in the outbox | With one that was told |
// | ------------------------ | ------------------ | -------------------------------------- | ---------------------- |
// | the agent's by now       | forgotten          | withdrawn and forgotten                | forgotten              |
// | free                     | a notice is filed  |                                        | forgotten              |
// | somebody else's          |                    | withdrawn, to be filed again           | forgotten              |
import type { Agent } from "../../agents/registry/agent.ts";
import { dropMention, enqueue, type Mention, rereadMention } from "../../mentions/outbox.ts";
import { agentAddress } from "../../mentions/recipient.ts";
import { DAY, HOUR } from "../../platform/duration.ts";
import type { Env } from "../../platform/env.ts";
import { fingerprint } from "../../platform/fingerprint.ts";
import { quotedName } from "../../platform/quoting.ts";
import { type Reader, type Table, type Transaction, values } from "../../store/table.ts";
import { GLOBAL } from "../../threads/thread.ts";
import type { Hold, Leases } from "../lease.ts";
import { readLeasesNear, spelledNear } from "../nearby.ts";
import { belongsTo, decideFor, type Party } from "../party.ts";
import { isPathResource, PATH_PREFIX } from "../paths/name.ts";
import { resourceKey } from "../resource.ts";

/** How long a want is kept. */
export const WANT_LIFETIME: number = DAY;

const MOVED_ON_AFTER = HOUR;
const MAX_PER_AGENT = 16;
const MAX_RESOURCES = 32;
const MAX_NAMED = 3;
// A notice takes three writes, and a commit has room for a thousand.
const BATCH = 100;

/** What an agent was denied. */
export interface Want {
  /** The id of its record. */
  agent: string;
  party: Party;
  /** It needs them all. */
  resources: string[];
  slots: number;
  since: number;
  /** The mention that says they are free. */
  notice?: Mention;
  /** The agent has gone on to other work. It hears with its news, and is not woken. */
  movedOn?: true;
}

/** What must happen to a want next. */
export type Due = { want: Want; action: "forget" | "tell" | "withdraw" | "moveOn" };

const WANTS: Table<[agent: string, resources: number], Want> = { name: "want" };

/** The wants of one record, or of all. A bus on which nobody was ever denied costs no read. */
export async function listWants(reader: Reader, agent?: string): Promise<Want[]> {
  return reader.counter(WANTS.name) > 0 ? await values(reader, WANTS, { prefix: agent ? [agent] : [] }) : [];
}

/** Remembers a denial, in place of an earlier one of the same resources. */
export async function recordWant(
  tx: Transaction,
  { id }: Agent,
  denied: Pick<Want, "party" | "resources" | "slots">,
): Promise<void> {
  const want = { ...denied, agent: id, resources: denied.resources.slice(0, MAX_RESOURCES), since: tx.now };
  const earlier = (await listWants(tx, id)).sort((a, b) => b.since - a.since);
  for (const [index, old] of earlier.entries()) {
    if (foldedNames(old) === foldedNames(want) || index >= MAX_PER_AGENT - 1) await forgetWant(tx, old);
  }
  tx.next(WANTS.name);
  tx.set(WANTS, keyOf(want), want);
}

/** Deletes a want, and its notice unless that is being typed. */
export async function forgetWant(tx: Transaction, want: Want): Promise<void> {
  if (want.notice && await isPending(tx, want.notice)) await dropMention(tx, want.notice);
  tx.delete(WANTS, keyOf(want));
}

/** The holds that keep a want from being met. */
export function holdsInTheWay(leases: Leases, { party, resources, slots }: Want): Hold[] {
  return resources.flatMap((resource) => {
    const decision = decideFor(leases, party, { resource, slots });
    return decision.granted ? [] : decision.holds;
  });
}

/** The leases that decide what becomes of some wants. */
export function leasesFor(reader: Reader, wants: Want[], env: Env): Promise<Required<Leases>> {
  return readLeasesNear(reader, wants.flatMap(({ resources }) => resources), env);
}

/** What is due for some wants, by the table above. `withNews` says that their agent is about to get its news anyway. */
export async function dueFor(
  reader: Reader,
  wants: Want[],
  leases: Required<Leases>,
  withNews: boolean = false,
): Promise<Due[]> {
  const due: Due[] = [];
  for (const want of wants) {
    const { party, resources, slots, notice } = want;
    const own = leases.holds.filter((hold) => belongsTo(party, hold));
    const hasIt = resources.every((resource) => own.some((hold) => leases.overlaps(hold.resource, resource)));
    const isFree = resources.every((resource) => decideFor(leases, party, { resource, slots }).granted);
    const isOver = reader.now - want.since > WANT_LIFETIME || (notice && !await isPending(reader, notice));
    if (isOver || (hasIt && isFree)) due.push({ want, action: "forget" });
    else if (notice && !isFree) due.push({ want, action: "withdraw" });
    else if (!notice && isFree && (withNews || !want.movedOn)) due.push({ want, action: "tell" });
  }
  return due.slice(0, BATCH);
}

/** Whether an agent still waits for a want. */
export function isAwaited({ notice, movedOn }: Want): boolean {
  return !notice && !movedOn;
}

/** Whether an agent that takes a prompt `now` has gone on to other work. Sooner, it may be asked what it waits for. */
export function movesOn(want: Want, now: number): boolean {
  return isAwaited(want) && now - want.since > MOVED_ON_AFTER;
}

/** Does what is due. `agentOf` gives the record that a notice goes to. */
export async function settleWants(
  tx: Transaction,
  due: Due[],
  agentOf: (want: Want) => Agent | undefined,
): Promise<void> {
  for (const { want, action } of due) {
    const agent = action === "tell" ? agentOf(want) : undefined;
    if (agent) tx.set(WANTS, keyOf(want), { ...want, notice: fileFreeNotice(tx, agent, want) });
    else if (action === "moveOn") tx.set(WANTS, keyOf(want), { ...want, movedOn: true });
    else await forgetWant(tx, want);
    if (action === "withdraw") tx.set(WANTS, keyOf(want), { ...want, notice: undefined });
  }
}

/** Takes back, in the transaction of a grant, what the `granted` holds make untrue. */
export async function withdrawFreeNotices(tx: Transaction, granted: Hold[], env: Env): Promise<void> {
  const taken = granted.map(({ resource }) => resource);
  const all = granted.length > 0 ? await listWants(tx) : [];
  const touched = new Set(spelledNear(all.flatMap(({ resources }) => resources), taken));
  const wants = all.filter(({ resources }) => resources.some((resource) => touched.has(resource)));
  if (wants.length === 0) return;
  const leases = await readLeasesNear(tx, [...taken, ...wants.flatMap(({ resources }) => resources)], env);
  const due = await dueFor(tx, wants, { ...leases, holds: [...leases.holds, ...granted] });
  await settleWants(tx, due.filter(({ action }) => action !== "tell"), () => undefined);
}

/** A resource in a notice. A file goes by its path. */
export function shownResource(resource: string): string {
  return quotedName(isPathResource(resource) ? resource.slice(PATH_PREFIX.length) : resource);
}

function fileFreeNotice(tx: Transaction, { id, place }: Agent, { resources }: Want): Mention {
  const more = resources.length > MAX_NAMED ? ` and ${resources.length - MAX_NAMED} more` : "";
  const names = resources.slice(0, MAX_NAMED).map(shownResource).join(", ") + more;
  const [is, it] = resources.length > 1 ? ["are", "them"] : ["is", "it"];
  const body = `${names} ${is} free now. You were denied ${it} earlier; try again if you still need ${it}.`;
  const recipient = { address: agentAddress(id), name: id, agent: id, place };
  const mention = { seq: tx.next("seq"), recipient, postedAt: tx.now, dueAt: tx.now, reason: "a lease has just ended" };
  enqueue(tx, { seq: mention.seq, thread: GLOBAL, author: "muxbus", body }, [mention]);
  return mention;
}

async function isPending(reader: Reader, notice: Mention): Promise<boolean> {
  const stored = await rereadMention(reader, notice);
  return stored !== undefined && stored.takenAt === undefined;
}

function foldedNames({ resources }: Want): string {
  return JSON.stringify(resources.map(resourceKey).sort());
}

function keyOf({ agent, resources }: Want): [string, number] {
  return [agent, fingerprint(JSON.stringify(resources))];
}
