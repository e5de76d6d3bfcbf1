import type { HistoryEntry } from "../../agents/history/entry.ts";
import { failuresAfter, lastFailureNumber } from "../../agents/history/history.ts";
import type { Agent } from "../../agents/registry/agent.ts";
import { listAgents } from "../../agents/registry/records.ts";
import type { Registry } from "../../agents/registry/registry.ts";
import { canCrash } from "../../agents/status/crash.ts";
import { describeFailure } from "../../agents/status/state_style.ts";
import { type PaneRef, serverKey } from "../../panes/pane.ts";
import { type Snapshots, snapshots } from "../../panes/snapshots.ts";
import { MINUTE, SECOND } from "../../platform/duration.ts";
import { fingerprint } from "../../platform/fingerprint.ts";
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
// A server that is being replaced has no socket for a moment.
const ASK_AGAIN_MS = SECOND;
const COVERED_MS = MINUTE;
const NAMES_SHOWN = 8;
const MAX_COVERED = 500;

/** What a machine has notified about. */
interface Told {
  /** The number of the last failure. */
  number: number;
  /** The instances that went with the servers last told of, each as its {@link instanceMark}. */
  covered: number[];
  /** Until when a crash in one of them belongs to that loss. A later run of a server can have the same instance. */
  coveredUntil?: number;
}

type Cover = Omit<Told, "number">;

const TOLD: Table<[machine: string], Told> = { name: "told_failures" };

/** Runs the notify command once for each failure that this machine has not told of, and once for a lost server. */
export async function notifyFailures({ store, env, policy }: Registry): Promise<void> {
  const key: [string] = [machineName(env)];
  let [told = { number: 0, covered: [] }, newest] = await store.read(async (reader) =>
    [await reader.get(TOLD, key), lastFailureNumber(reader)] as const
  );
  if (newest <= told.number) return;
  await sleep(SETTLE_MS);
  // The agents first: one that is resumed between the two reads has left a crash behind.
  const agents = await store.read((reader) => listAgents(reader, policy));
  const numbered = await store.read((reader) => failuresAfter(reader, told.number));
  const failures = [...numbered.values()];
  const seen = await askServers(failures.flatMap(({ place }) => place ?? []), (places) => snapshots(places, env));
  const save = (next: Told): Promise<void> => store.transact((tx) => tx.set(TOLD, key, told = next));
  // One after the other, since fifty agents may meet one limit together. A line that fails stops no other.
  const errors: unknown[] = [];
  for (const [number, entry] of numbered) {
    if (number > newest) break;
    const plan = planNotification(entry, { failures, agents, seen, told, now: store.now() });
    if (!plan) continue;
    // Each is marked by itself, so that a daemon which dies here leaves the rest to the next.
    await save({ ...told, ...plan.cover, number });
    await notify(env, plan.notification).catch((error) => errors.push(error));
  }
  if (told.number < newest) await save({ ...told, number: newest });
  if (errors.length > 0) throw errors[0];
}

/** Asks twice if a server gives no answer, since the crashes of a loss that is not proved are told one by one. */
export async function askServers(
  places: PaneRef[],
  ask: (places: PaneRef[]) => Promise<Situation["seen"]>,
): Promise<Situation["seen"]> {
  const seen = await ask(places);
  if (places.every((place) => seen.server(place).status !== "unreachable")) return seen;
  await sleep(ASK_AGAIN_MS);
  return await ask(places);
}

/** What is known when a failure is to be told. */
export interface Situation {
  told: Cover;
  /** All that have not been told, this one and those too new for their turn included. */
  failures: HistoryEntry[];
  agents: Agent[];
  seen: Pick<Snapshots, "server">;
  now: number;
}

/** The notification of a failure, if it needs one, and for a lost server which crashes that stands for. */
export function planNotification(
  entry: HistoryEntry,
  situation: Situation,
): { notification: Notification; cover?: Cover } | undefined {
  const { agents, seen, told, now } = situation;
  const failure = agents.find(({ id }) => id === entry.id)?.failure;
  const standing = failure?.at === entry.at ? failure : undefined;
  if (!standing && now - entry.at > NEWS_MS) return undefined;
  const victims = lostWithServer(entry, situation);
  const covered = entry.at <= (told.coveredUntil ?? 0) ? told.covered : [];
  const mayBeLost = victims.length > 0 || (entry.place && seen.server(entry.place).status === "unreachable");
  if (mayBeLost && covered.includes(instanceMark(entry.place!))) return undefined;
  const ids = [...new Set(victims.map(({ id }) => id))];
  if (ids.length < 2) {
    return { notification: failureNotification({ ...entry, resetsAt: standing?.resetsAt ?? entry.resetsAt }, now) };
  }
  const marks = new Set([...covered, ...victims.map(({ place }) => instanceMark(place!))]);
  const cover = { covered: [...marks].slice(-MAX_COVERED), coveredUntil: now + COVERED_MS };
  return { notification: lostServer(entry.place!, ids), cover };
}

/** Whoever went with the server of a crash, if that server is proved lost. Some may have been resumed elsewhere already. */
function lostWithServer(entry: HistoryEntry, { failures, agents, seen }: Situation): Pick<Agent, "id" | "place">[] {
  const lost = entry.place && lostServerOf(entry.place, seen);
  if (!lost) return [];
  const diedThen = ({ failure }: Agent): boolean => failure?.kind === "crash" && failure.at > entry.at - TOGETHER_MS;
  return [...failures, ...agents.filter((agent) => canCrash(agent) || diedThen(agent))]
    .filter(({ place }) => place && lostServerOf(place, seen) === lost);
}

/** The key of a pane's server, if the run of it that had the pane is proved to be over. */
function lostServerOf(place: PaneRef, seen: Situation["seen"]): string | undefined {
  const answer = seen.server(place);
  const isReplaced = answer.status === "answered" && answer.instance && place.instance &&
    answer.instance !== place.instance;
  return answer.status === "stopped" || isReplaced ? serverKey(place) : undefined;
}

/** A number for a pane's instance, which in tmux is the same for all the panes of a server. */
function instanceMark(place: PaneRef): number {
  return fingerprint(serverKey(place) + place.instance);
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
