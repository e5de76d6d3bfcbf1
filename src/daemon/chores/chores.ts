import { sweepAnswers } from "../../agents/answers/finished_turns.ts";
import { sweepPaneNames } from "../../agents/identity/pane_names.ts";
import { followDetected, refreshDetected } from "../../agents/herdr_sync/sync.ts";
import { sweepHistory } from "../../agents/history/history.ts";
import { sweepLaunches } from "../../agents/launches/known_agent.ts";
import { sweepBeliefs } from "../../agents/registry/beliefs.ts";
import { sweepAgents } from "../../agents/registry/records.ts";
import type { Registry } from "../../agents/registry/registry.ts";
import { ScreenCheck } from "../../agents/screen_check/screen_check.ts";
import { CrashCheck } from "../../agents/status/notice_crashes.ts";
import { FileSweep } from "../../files/sweep.ts";
import { sweepTickets } from "../../hook/ticket.ts";
import { readHolds, sweepDeadHolds } from "../../leases/lease_store.ts";
import { sweepHoldings, tellOfFreeLeases } from "../../leases/notices/chore.ts";
import { RetryLoop } from "../../mentions/retry_loop.ts";
import { sweepReplyCounts } from "../../mentions/pacing.ts";
import { MINUTE, SECOND } from "../../platform/duration.ts";
import { describeError } from "../../platform/errors.ts";
import { FileLock } from "../../platform/file_lock.ts";
import { canNotify } from "../../platform/notify.ts";
import { sleep } from "../../platform/timers.ts";
import { busDir } from "../../store/location.ts";
import { closeOrphanedThreads } from "../../threads/cleanup/orphans.ts";
import { sweepTrash } from "../../threads/cleanup/trash.ts";
import { sweepTeams } from "../../threads/teams.ts";
import type { Log } from "../log.ts";
import { notifyFailures } from "./failure_notifier.ts";
import { Notifier } from "./notifier.ts";
import type { StoreWatcher } from "./store_watcher.ts";

/** Work that needs a clock. */
interface Chore {
  name: string;
  /** The pause between two runs; 0 for a chore that does its own waiting. */
  everyMs: number;
  /** While the store stays as it is, the pause may grow by up to this much. */
  slackMs?: number;
  /** Returns whether more work can come due without a change of the store. If not, the next run waits for the store to change. */
  run(): Promise<boolean>;
}

/** A chore that runs at a fixed interval, whether or not the store changes. */
function periodic(name: string, everyMs: number, work: () => Promise<unknown>): Chore {
  return { name, everyMs, run: () => work().then(() => true) };
}

function chores(registry: Registry): Chore[] {
  const { store, env, policy } = registry;
  const screens = new ScreenCheck(registry);
  const files = new FileSweep(registry);
  const retryLoop = new RetryLoop(registry);
  const notifier = canNotify(env) ? new Notifier(registry) : undefined;
  const tellFailures = (): Promise<boolean> => notifyFailures(registry).then(() => false);
  const crashes = new CrashCheck(registry);
  return [
    ...(notifier ? [{ name: "notify", everyMs: SECOND, run: () => notifier.round() }] : []),
    ...(notifier ? [{ name: "notify of failures", everyMs: SECOND, run: tellFailures }] : []),
    { name: "notice crashes", everyMs: SECOND, slackMs: 4 * SECOND, run: () => crashes.round() },
    { name: "free the leases of dead holders", everyMs: SECOND, run: () => sweepDeadHolds(store, env) },
    { name: "tell of leases that are free", everyMs: SECOND, run: () => tellOfFreeLeases(registry) },
    periodic("free expired agents", policy.sweepEvery, async () => {
      while (await store.transact((tx) => sweepAgents(tx, policy)));
      while (await store.transact(sweepHistory));
      await sweepLaunches(store, env);
      await store.transact(sweepPaneNames);
      await store.transact(sweepReplyCounts);
      await store.transact(sweepTeams);
      await store.transact(sweepBeliefs);
      await sweepAnswers(store);
      await sweepHoldings(registry);
    }),
    { name: "sweep the file record", everyMs: 30 * SECOND, run: () => files.round() },
    { name: "free hooks' tickets", everyMs: MINUTE, run: () => sweepTickets(store) },
    periodic("free removed threads", MINUTE, () => sweepTrash(store, Infinity)),
    {
      name: "close the threads of vanished workspaces",
      everyMs: 3 * SECOND,
      slackMs: 12 * SECOND,
      run: () => closeOrphanedThreads(store, env, (reader) => readHolds(reader, env)),
    },
    { name: "find the herdr server", everyMs: Infinity, run: () => refreshDetected({ store, env, policy }) },
    { name: "follow herdr's agents", everyMs: SECOND, run: () => followDetected({ store, env, policy }) },
    { name: "check silent agents' screens", everyMs: SECOND, run: () => screens.round() },
    { name: "deliver mentions", everyMs: 0, run: () => retryLoop.round() },
  ];
}

/** Repeats each chore until `signal` aborts. If a machine runs several daemons for one bus, only one does the chores. */
export async function doChores(
  registry: Registry,
  watcher: StoreWatcher,
  log: Log,
  signal: AbortSignal,
): Promise<void> {
  const release = await new FileLock(`${busDir(registry.env)}/chores.lock`).acquire(Infinity);
  await Promise.all(chores(registry).map((chore) => repeat(chore, watcher, log, signal)));
  release?.();
}

async function repeat(chore: Chore, watcher: StoreWatcher, log: Log, signal: AbortSignal): Promise<void> {
  let lastFailure: string | undefined;
  while (!signal.aborted) {
    const { change } = watcher;
    let failure: string | undefined;
    const more = await chore.run().catch((error: unknown) => {
      failure = describeError(error);
      return true;
    });
    if (failure && failure !== lastFailure) log(`could not ${chore.name}: ${failure}`);
    lastFailure = failure;
    await sleep(failure ? Math.max(chore.everyMs, SECOND) : chore.everyMs, signal);
    const extraMs = more ? Math.min(chore.slackMs ?? 0, watcher.unchangedMs / 4) : Infinity;
    if (extraMs > 0) await sleep(extraMs, change);
  }
}
