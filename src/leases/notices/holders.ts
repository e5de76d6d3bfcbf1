// What a holder hears with its next news. It is worked out then, so it is never stale and wakes nobody.
//
// | Its hold…                                              | It hears                   |
// | ------------------------------------------------------ | -------------------------- |
// | keeps another from a resource                          | who waits, once            |
// | was a claim and has lapsed, and it has no new one      | that, and who has it now   |
// | was released or broken, or was a rule's or a wrapper's | nothing                    |
import type { Agent } from "../../agents/registry/agent.ts";
import { type Identity, sameHolder } from "../../agents/identity/identity.ts";
import { type NoticeSettings, recipientFor } from "../../mentions/notice.ts";
import { DAY } from "../../platform/duration.ts";
import { formatClockSeconds } from "../../platform/local_time.ts";
import { withoutEndTags } from "../../platform/quoting.ts";
import { oneLine, shellQuote } from "../../platform/text.ts";
import type { Reader, Transaction } from "../../store/table.ts";
import type { Hold, Leases } from "../lease.ts";
import { newestHoldId, readQueue } from "../lease_store.ts";
import { readLeasesNear, spelledNear } from "../nearby.ts";
import { decideClaim } from "../rules.ts";
import { describeHolder } from "../wording.ts";
import { forgetHolding, type Holding, listHoldings, saveHolding } from "./holdings.ts";
import { holdsInTheWay, isAwaited, listWants, shownResource, type Want } from "./wants.ts";

const MAX_LINES = 3;
const MAX_LAPSED = 32;

/** Takes what an agent should hear of its own leases. What does not fit comes with its next news. */
export async function takeHolderNotices(tx: Transaction, settings: NoticeSettings, agent: Agent): Promise<string[]> {
  if (newestHoldId(tx) === 0) return [];
  const names = new Set([agent.id, agent.namesakeOf ?? agent.id, ...agent.formerIds ?? []]);
  const holdings = (await Promise.all([...names].map((name) => listHoldings(tx, name)))).flat();
  const hasLapsed = ({ expiresAt = Infinity }: Holding): boolean => expiresAt <= tx.now;
  const open = holdings.filter((holding) => hasLapsed(holding) || !holding.toldOfWaiter);
  if (open.length === 0) return [];
  const [allWants, queue] = await Promise.all([listWants(tx), readQueue(tx, settings.env)]);
  const awaited = allWants.filter(isAwaited);
  const wanted = [...awaited, ...queue].flatMap(({ resources }) => resources);
  const contested = new Set(spelledNear(wanted, open.map(({ resource }) => resource)));
  const wants = awaited.filter(({ resources }) => resources.some((resource) => contested.has(resource)));
  const lapsed = open.filter(hasLapsed).slice(0, MAX_LAPSED);
  const asked = [
    ...contested,
    ...wants.flatMap(({ resources }) => resources),
    ...lapsed.map(({ resource }) => resource),
  ];
  if (asked.length === 0) return [];
  const leases = await readLeasesNear(tx, asked, settings.env);
  const holds = new Map(leases.holds.map((hold) => [hold.id, hold]));
  const lines: string[] = [];
  for (const holding of open) {
    const hold = holds.get(holding.id);
    if (!hold && !lapsed.includes(holding)) continue;
    const line = hold ? waitNotice(hold, leases, wants) : lapseNotice(holding, leases);
    if (line && (lines.length === MAX_LINES || !await isAgents(tx, settings, holding, agent))) continue;
    if (!hold) forgetHolding(tx, holding);
    else if (line) saveHolding(tx, { ...holding, toldOfWaiter: true });
    if (line) lines.push(withoutEndTags(`muxbus: ${line}`));
  }
  return lines;
}

/** The holdings that nobody will be told of: their hold has ended as planned, or lapsed long ago. */
export async function spentHoldings(reader: Reader, holds: Hold[]): Promise<Holding[]> {
  const live = new Set(holds.map(({ id }) => id));
  return (await listHoldings(reader)).filter(({ id, expiresAt = -Infinity }) =>
    reader.now - expiresAt > DAY && !live.has(id)
  );
}

async function isAgents(reader: Reader, settings: NoticeSettings, holding: Holding, agent: Agent): Promise<boolean> {
  return holding.ruled || (await recipientFor(reader, settings, holding.holder))?.agent === agent.id;
}

function waitNotice(hold: Hold, leases: Leases, wants: Want[]): string | undefined {
  // A command's lease ends with its call, and the holder has nothing to decide.
  if (hold.rule && hold.rule.keptUntil === 0) return undefined;
  const queued = leases.queue.filter((entry) => {
    const decision = decideClaim(leases, entry, entry.ticket);
    return !decision.granted && decision.holds.includes(hold);
  });
  const denied = wants.filter((want) => holdsInTheWay(leases, want).includes(hold));
  const holders: Identity[] = [...queued.map(({ holder }) => holder), ...denied.map(({ party }) => party.holders[0]!)];
  const [first, ...others] = new Set(holders.map(({ name }) => name));
  if (first === undefined) return undefined;
  const who = describeHolder(holders[0]!) + (others.length > 0 ? ` and ${others.length} more wait` : " waits");
  const advice = hold.run
    ? ""
    : ` When you are done with it: muxbus thread release ${oneLine(shellQuote(hold.resource))}`;
  return `${who} for ${shownResource(hold.resource)}, which you hold.${advice}`;
}

function lapseNotice(
  { resource, holder, expiresAt }: Holding,
  { holds, overlaps }: Required<Leases>,
): string | undefined {
  const current = holds.filter((hold) => overlaps(hold.resource, resource));
  if (current.some((hold) => sameHolder(holder, hold.holder))) return undefined;
  const now = current[0]
    ? `, and ${describeHolder(current[0].holder)} holds it now. Stop using it.`
    : ". Claim it again if you still need it.";
  return `your lease on ${shownResource(resource)} lapsed at ${formatClockSeconds(expiresAt!)}${now}`;
}
