import type { HistoryEntry } from "../../agents/history/entry.ts";
import { failuresAfter, lastFailureNumber } from "../../agents/history/history.ts";
import type { Agent } from "../../agents/registry/agent.ts";
import { listAgents } from "../../agents/registry/records.ts";
import type { Registry } from "../../agents/registry/registry.ts";
import { canCrash } from "../../agents/status/crash.ts";
import { describeFailure } from "../../agents/status/state_style.ts";
import { type PaneRef, serverKey } from "../../panes/pane.ts";
import { quickSnapshots, type Snapshots } from "../../panes/snapshots.ts";
import { MINUTE, SECOND } from "../../platform/duration.ts";
import { machineName } from "../../platform/machine/name.ts";
import { type Notification, notify } from "../../platform/notify.ts";
import { counted } from "../../platform/text.ts";
import { sleep } from "../../platform/timers.ts";
import type { Table } from "../../store/table.ts";

// Time for a late hook to show that an exit was clean, for a dying server to be gone, and for a reset time to be read.
const SETTLE_MS = 1500;
// A failure that is over is no news after this long, as when no daemon ran meanwhile.
const NEWS_MS = 10 * MINUTE;
// The crashes that one loss causes are noticed within this time of each other.
const TOGETHER_MS = 10 * SECOND;
const NAMES_SHOWN = 8;
const MAX_COVERED = 500;

/** What a machine has notified about. */
interface Told {
  /** The number of the last failure. */
  number: number;
  /** The journal positions at which the agents of a lost server were registered, whose crashes are still to come. */
  covered: number[];
}

const TOLD: Table<[machine: string], Told> = { name: "told_failures" };

/** Runs the notify command once for each failure that this machine has not told of, and once for a lost server. */
export async function notifyFailures({ store, env, policy }: Registry): Promise<void> {
  const key: [string] = [machineName(env)];
  const [told = { number: 0, covered: [] }, newest] = await store.read(async (reader) =>
    [await reader.get(TOLD, key), lastFailureNumber(reader)] as const
  );
  if (newest <= told.number) return;
  await sleep(SETTLE_MS);
  const [failures, agents] = await store.read((reader) =>
    Promise.all([failuresAfter(reader, told.number, newest), listAgents(reader, policy)])
  );
  const seen = await quickSnapshots(failures.flatMap(({ place }) => place ?? []), env);
  const { notifications, covered } = planNotifications(failures, { agents, seen, ...told, now: store.now() });
  await store.transact((tx) => tx.set(TOLD, key, { number: newest, covered }));
  // One after the other, since fifty agents may meet one limit together. A line that fails stops no other.
  const errors: unknown[] = [];
  for (const notification of notifications) await notify(env, notification).catch((error) => errors.push(error));
  if (errors.length > 0) throw errors[0];
}

/** What is known when some failures are to be told. */
export interface Situation extends Pick<Told, "covered"> {
  agents: Agent[];
  seen: Pick<Snapshots, "server">;
  now: number;
}

/** The notifications for some failures, and the agents whose crashes those have told of in advance. */
export function planNotifications(
  failures: HistoryEntry[],
  { agents, seen, now, ...situation }: Situation,
): { notifications: Notification[]; covered: number[] } {
  const notifications: Notification[] = [];
  const covered = new Set(situation.covered);
  const toldServers = new Set<string>();
  for (const entry of failures) {
    const agent = agents.find(({ id }) => id === entry.id);
    const standing = agent?.failure?.at === entry.at ? agent.failure : undefined;
    if (!standing && now - entry.at > NEWS_MS) continue;
    const lost = entry.place && lostRun(entry.place, seen);
    if (lost && ((agent && covered.has(agent.registered)) || toldServers.has(lost))) continue;
    const wasThere = ({ place }: { place?: PaneRef }): boolean =>
      Boolean(lost && place && lostRun(place, seen) === lost);
    const diedThen = ({ failure }: Agent): boolean => failure?.kind === "crash" && failure.at > entry.at - TOGETHER_MS;
    const victims = agents.filter((each) => wasThere(each) && (canCrash(each) || diedThen(each)));
    // Some may have been resumed elsewhere already.
    const ids = [...new Set([...failures.filter(wasThere), ...victims].map(({ id }) => id))];
    if (lost && ids.length > 1) {
      toldServers.add(lost);
      for (const { registered } of victims) covered.add(registered);
      notifications.push(lostServer(entry.place!, ids));
    } else notifications.push(failureNotification({ ...entry, resetsAt: standing?.resetsAt ?? entry.resetsAt }, now));
  }
  const isDue = (agent: Agent): boolean => covered.has(agent.registered) && !failures.some(({ id }) => id === agent.id);
  return { notifications, covered: agents.filter(isDue).map(({ registered }) => registered).slice(-MAX_COVERED) };
}

/** What names the run of a server that a pane was in, if that run is proved to be over. */
function lostRun(place: PaneRef, seen: Situation["seen"]): string | undefined {
  const answer = seen.server(place);
  const isReplaced = answer.status === "answered" && answer.instance && place.instance &&
    answer.instance !== place.instance;
  return answer.status === "stopped" || isReplaced ? serverKey(place) : undefined;
}

function lostServer({ mux }: PaneRef, victims: string[]): Notification {
  const more = victims.length > NAMES_SHOWN ? ` and ${victims.length - NAMES_SHOWN} more` : "";
  const names = victims.slice(0, NAMES_SHOWN).join(", ") + more;
  const text = `the ${mux} server is gone, with ${counted(victims.length, "agent")}: ${names}`;
  return { kind: "server", agent: "", text: `${text}; \`muxbus resume --all\` brings them back` };
}

function failureNotification(entry: HistoryEntry, now: number): Notification {
  return { kind: entry.failure ?? "error", agent: entry.id, text: describeFailure(entry, now) };
}
