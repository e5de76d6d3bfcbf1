import { formatIdentity } from "../../agents/identity/identity.ts";
import { readBeliefs, saveBeliefs, withoutSeqs, withTold } from "../../agents/registry/beliefs.ts";
import { markGone } from "../../leases/gone.ts";
import { distinctLeases, type Hold } from "../../leases/lease.ts";
import { readHolds } from "../../leases/lease_store.ts";
import { describeExpiry } from "../../leases/wording.ts";
import { counted } from "../../platform/text.ts";
import type { Transaction } from "../../store/table.ts";
import { factsHeardBy } from "../../threads/teams.ts";
import { GLOBAL } from "../../threads/thread.ts";
import type { BriefedAgent, BriefingResult } from "./briefed_agent.ts";
import { Briefing, briefName, PROVENANCE } from "./briefing.ts";
import { afterCheck, describeWaiting, endedBeliefs, tellEndings } from "./endings.ts";
import { upToDate } from "./fresh_events.ts";
import { type Quote, quoteEvent, quoteEvents } from "./quotes.ts";
import { latestNotes, recentEvents } from "./recent.ts";
import { chosenThread, threadsOf } from "./threads.ts";

const MAX_LEASES = 5;
const MAX_QUOTE = 240;
// What one step of a job run found may take more words than a change does.
const MAX_LAST_NOTE = 500;
const HEADINGS_CHARS = 60;

const USAGE =
  "`muxbus list` shows the other agents. `muxbus thread event TEXT` tells them of a change, and @name in it " +
  "reaches one; with `--key KEY` it stands until `muxbus thread retract KEY`. " +
  "`muxbus thread claim RESOURCE --ttl 20m` (or 'path:GLOB' for files) takes something until " +
  "`muxbus thread release RESOURCE`.";

/**
 * What an agent needs to know at the start of a session. The room goes, in this order, to what it was told before and has
 * ended since, the standing facts, the latest note, what is held, recent events and earlier notes.
 */
export async function writePrimer(
  tx: Transaction,
  briefed: BriefedAgent,
  usage: string = USAGE,
): Promise<BriefingResult> {
  const { id, env, memory } = briefed;
  const threads = await threadsOf(tx, briefed);
  const chosen = chosenThread(env);
  const isUnmade = threads.length === 1 && memory.workspace !== undefined && chosen === undefined;
  const own = isUnmade ? undefined : threads[0];
  const before = await readBeliefs(tx, id);
  const ended = await endedBeliefs(tx, before);
  const facts = (await factsHeardBy(tx, id, threads)).map(({ message }) => message);
  const holds = distinctLeases(await readHolds(tx, env)).reverse();
  const newestHolds = await markGone(tx, holds.slice(0, MAX_LEASES), env);
  const events = await recentEvents(tx, id, threads);
  const notes = await latestNotes(tx, briefed, own);

  const briefing = new Briefing(tx.now);
  const thread = chosen !== undefined
    ? briefName(chosen)
    : isUnmade
    ? "this workspace's, made at the first post"
    : own?.id ?? GLOBAL;
  briefing.say(`This session is on muxbus, a bus shared with other agents. Name: ${briefName(id)}. Thread: ${thread}.`);
  briefing.say(usage);
  if (ended.length + facts.length + holds.length + events.count + notes.count > 0) briefing.say(PROVENANCE);
  briefing.keepFree(HEADINGS_CHARS);
  const isShown = ({ seq }: { seq: number }): boolean => facts.some((fact) => fact.seq === seq);
  const endings = tellEndings(briefing, ended, isShown);
  const share = Math.max(MAX_QUOTE, Math.floor(briefing.room / (facts.length + 1)));
  const factQuotes = facts.flatMap((fact) => quoteEvent(briefing, fact, share) ?? []);
  const lastNote = quoteEvents(briefing, notes.messages.slice(0, 1), MAX_LAST_NOTE);
  const held = newestHolds.flatMap((hold) => quoteHold(briefing, hold) ?? []);
  const eventQuotes = quoteEvents(briefing, events.messages, MAX_QUOTE);
  const noteQuotes = [...lastNote, ...quoteEvents(briefing, lastNote[0] ? notes.messages.slice(1) : [], MAX_QUOTE)];
  briefing.add([
    ...section("Standing facts:", factQuotes),
    ...holds.length === 0 ? ["Nothing is held."] : held.length > 0 ? ["Held now:", ...held] : [],
    ...section("Recent events:", eventQuotes.toReversed()),
    ...section("Latest notes:", noteQuotes.toReversed()),
  ]);
  const missing = [
    describeWaiting(endings.waiting),
    leftOut(facts.length - factQuotes.length, "fact", "facts"),
    leftOut(holds.length - held.length, "hold", "status"),
    leftOut(events.count - eventQuotes.length, "event", "log --all"),
    leftOut(notes.count - noteQuotes.length, "note", "log"),
  ].filter(Boolean);
  if (missing.length > 0) briefing.say(`Left out: ${missing.join(" and ")}.`);

  const told = [...endings.successors, ...[...factQuotes, ...eventQuotes].map(({ message }) => message)];
  const beliefs = withTold(withoutSeqs(before, endings.ended), told, true);
  saveBeliefs(tx, id, beliefs);
  const primed = { ...upToDate(tx, memory, threads), primed: true };
  return { text: briefing.toString(), memory: afterCheck(tx, primed, beliefs, endings.waiting) };
}

function quoteHold(briefing: Briefing, hold: Hold): string | undefined {
  const label = [
    { name: hold.resource },
    " by ",
    { name: formatIdentity(hold.holder) },
    ` (${describeExpiry(hold, briefing.now)})`,
  ];
  return briefing.quote(label, hold.why, MAX_QUOTE)?.line.replace(/: ""$/, "");
}

function section(heading: string, quotes: Quote[]): string[] {
  return quotes.length > 0 ? [heading, ...quotes.map(({ line }) => line)] : [];
}

function leftOut(count: number, noun: string, command: string): string | false {
  return count > 0 && `${counted(count, noun)} (\`muxbus thread ${command}\`)`;
}
