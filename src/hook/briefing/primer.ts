import { formatIdentity } from "../../agents/identity/identity.ts";
import { distinctLeases } from "../../leases/lease.ts";
import { readHolds } from "../../leases/lease_store.ts";
import { describeExpiry } from "../../leases/wording.ts";
import { counted } from "../../platform/text.ts";
import type { Reader } from "../../store/table.ts";
import type { Message } from "../../threads/message.ts";
import { byPosition } from "../../threads/messages.ts";
import { readTeamEvent, teamEvents } from "../../threads/teams.ts";
import { GLOBAL, type Thread } from "../../threads/thread.ts";
import { DEFAULT_BOUNDS, readWindow } from "../../threads/reading/window.ts";
import { Briefing, briefName, PROVENANCE } from "./briefing.ts";
import { type BriefedAgent, type BriefingResult, quoteEvents, upToDate } from "./news.ts";
import { chosenThread, threadsOf } from "./threads.ts";

const MAX_LEASES = 5;
const MAX_EVENTS = 5;
const MAX_QUOTE = 240;

const USAGE =
  "`muxbus list` shows the other agents. `muxbus thread event TEXT` tells them of a change, and @name in it " +
  "reaches one. `muxbus thread claim RESOURCE --ttl 20m` (or 'path:GLOB' for files) takes something until " +
  "`muxbus thread release RESOURCE`.";

/** What an agent needs to know at the start of a session: its name, its thread, what is held and what changed lately. */
export async function writePrimer(reader: Reader, briefed: BriefedAgent): Promise<BriefingResult> {
  const { id, env, memory } = briefed;
  const threads = await threadsOf(reader, briefed);
  const holds = distinctLeases(await readHolds(reader, env)).reverse();
  const events = await recentEvents(reader, id, threads);
  const unmade = threads.length === 1 && memory.workspace ? "this workspace's, made at the first post" : undefined;
  const chosen = chosenThread(env);
  const thread = chosen === undefined ? unmade ?? threads[0]?.id ?? GLOBAL : briefName(chosen);
  const briefing = new Briefing();
  briefing.say(`This session is on muxbus, a bus shared with other agents. Name: ${briefName(id)}. Thread: ${thread}.`);
  briefing.say(USAGE);
  if (holds.length + events.recent > 0) briefing.say(PROVENANCE);
  briefing.say(holds.length > 0 ? "Held now:" : "Nothing is held.");
  const held = holds.slice(0, MAX_LEASES).flatMap((hold) => {
    const label = [
      { name: hold.resource },
      " by ",
      { name: formatIdentity(hold.holder) },
      ` (${describeExpiry(hold, reader.now)})`,
    ];
    return briefing.quote(label, hold.why, MAX_QUOTE)?.line.replace(/: ""$/, "") ?? [];
  });
  briefing.add(held);
  if (events.recent > 0) briefing.say("Recent events:");
  const quotes = quoteEvents(briefing, events.messages, MAX_QUOTE);
  briefing.add(quotes.map(({ line }) => line).reverse());
  const missing = [
    holds.length > held.length && `${counted(holds.length - held.length, "hold")} (\`muxbus thread status\`)`,
    events.recent > quotes.length && `${counted(events.recent - quotes.length, "event")} (\`muxbus thread log --all\`)`,
  ].filter(Boolean);
  if (missing.length > 0) briefing.say(`Left out: ${missing.join(" and ")}.`);
  return { text: briefing.toString(), memory: { ...upToDate(reader, memory, threads), primed: true } };
}

/** The newest events of an agent's threads and of its teammates, newest first, and how many are recent. */
async function recentEvents(
  reader: Reader,
  id: string,
  threads: Thread[],
): Promise<{ messages: Message[]; recent: number }> {
  const { messages, recent } = await readWindow(reader, threads, ["event"], { ...DEFAULT_BOUNDS, limit: MAX_EVENTS });
  const ofTeam = (await teamEvents(reader, id, threads))
    .filter(({ position: [at] }) => at >= reader.now - DEFAULT_BOUNDS.since);
  const found = await Promise.all(ofTeam.slice(0, MAX_EVENTS).map((event) => readTeamEvent(reader, event)));
  const kept = found.flatMap((event) => event?.message ?? []);
  return {
    messages: [...messages, ...kept].sort((a, b) => byPosition(b, a)).slice(0, MAX_EVENTS),
    recent: recent + ofTeam.length - (found.length - kept.length),
  };
}
