// What the daemon frees of the file record.
//
// | It goes                                  | When                                                                |
// | ---------------------------------------- | ------------------------------------------------------------------- |
// | an agent's sightings, calls and letters  | the agent is gone                                                   |
// | a file's record                          | no live agent has sighted or changed it, and git has all its work   |
// | an agent's entry                         | it is gone, and no file holds uncommitted work of its               |
// | a window                                 | after a day                                                         |
//
// Outside a worktree, and in ignored files, nothing waits for a commit. Nor does anything wait for more than 30 days.
import { DAY, MINUTE } from "../platform/duration.ts";
import { sleep } from "../platform/timers.ts";
import { findWorktree, type Worktree } from "../platform/worktree.ts";
import type { Key, Table } from "../store/table.ts";
import { dropCall } from "./calls/end.ts";
import { Disk, stampOf } from "./disk.ts";
import { type Bus, Herd, type Member } from "./herd.ts";
import { WRITTEN_IN } from "./notices/overlap.ts";
import { observe } from "./observe.ts";
import type { Observer } from "./pass.ts";
import { ENDED_WINDOWS, RUNNING_CALLS, WINDOWS_KEPT_MS } from "./record/calls.ts";
import { Draft } from "./record/draft.ts";
import { type FileRecord, FILES, uncommittedChanges } from "./record/file.ts";
import { INBOXES } from "./record/inbox.ts";
import { prepare } from "./record/prepare.ts";
import { sightingOf, TRACKED_AGENTS } from "./record/tracked_agent.ts";
import { forgetAll, WATCH_LISTS } from "./record/watch_list.ts";
import { settle, type Status, statusOf } from "./settle.ts";
import { changedPaths } from "./steps_of_call.ts";

const KEPT_MS = 30 * DAY;
const WHOLE_SWEEP_MS = 30 * MINUTE;
const BATCH = 50;
// A hook waits for the store several times, and without a pause would stand behind another batch each time.
const PAUSE_MS = 50;

/** The chore that marks what was committed behind the hooks' backs, and frees what no live agent needs. */
export class FileSweep {
  readonly #bus: Bus;
  #last = { at: 0, live: [] as number[], reflogs: new Map<string, string>() };

  constructor(bus: Bus) {
    this.#bus = bus;
  }

  /** Sweeps if an agent has left, a HEAD has moved or much time has passed. Returns whether the record holds anything. */
  async round(): Promise<boolean> {
    const at = Date.now();
    const herd = new Herd(this.#bus);
    const [tracked, members] = await this.#read(async (draft) =>
      [await draft.list(TRACKED_AGENTS, { limit: 1 }), await herd.members(draft)] as const
    );
    if (tracked.length === 0) return false;
    const last = this.#last;
    const live = [...members.keys()];
    const reflogs = new Map(
      [...members.values()].flatMap(({ tracked: { reflog } }) => reflog ? [reflog.path] : [])
        .map((path) => [path, stampOf(path)]),
    );
    const isDue = at - last.at > WHOLE_SWEEP_MS || last.live.some((key) => !members.has(key)) ||
      [...reflogs].some(([path, stamp]) => last.reflogs.get(path) !== stamp);
    if (isDue) await this.#sweep(at, live);
    this.#last = { at: isDue ? at : last.at, live, reflogs };
    return true;
  }

  async #sweep(now: number, live: number[]): Promise<void> {
    const statuses = new Map<string, Status | undefined>();
    // An agent that leaves during the sweep may have written a file that it has passed.
    const authors = new Set(live);
    for (let start: string | undefined = ""; start !== undefined;) {
      const entries = await this.#read((draft) => draft.list(FILES, { start: [start!], limit: BATCH }));
      const files = entries.map(({ key: [path], value }) => ({ path, worktree: findWorktree(path), value }));
      for (const { worktree, value } of files) {
        if (!worktree || statuses.has(worktree.root) || uncommittedChanges(value).length === 0) continue;
        statuses.set(worktree.root, await statusOf(worktree, this.#bus));
      }
      await this.#change(async (observer, members) => {
        const inUse = (await observer.draft.list(RUNNING_CALLS)).filter(({ key }) => members.has(key[0]))
          .flatMap(({ value }) => value.steps.flatMap((step) => [step.path, ...changedPaths(step)]));
        for (const { path, worktree } of files) {
          const status = worktree && statuses.get(worktree.root);
          const file = { path, worktree, status, inUse: inUse.includes(path) };
          for (const key of await sweepFile(observer, members, file)) authors.add(key);
        }
      });
      start = entries.length === BATCH ? `${entries.at(-1)!.key[0]}\0` : undefined;
      if (start !== undefined) await sleep(PAUSE_MS);
    }
    while (await this.#change((observer, members) => sweepAgents(observer, members, authors, now)));
  }

  #read<T>(work: (draft: Draft) => Promise<T>): Promise<T> {
    return this.#bus.store.local().read((reader) => work(new Draft(reader)));
  }

  /** Commits what `work` changes. Returns whether some work was left for another commit. */
  async #change(work: (observer: Observer, members: Map<number, Member>) => Promise<void>): Promise<boolean> {
    const [store, disk] = [this.#bus.store.local(), new Disk()];
    const prepared = await prepare(store, async (draft) => {
      // Read anew each time, or an agent that has just arrived would pass for gone.
      const herd = new Herd(this.#bus);
      await work({ draft, disk, herd, now: Date.now() }, await herd.members(draft));
      return draft.isFull;
    });
    return await prepared.commit(store);
  }
}

/** Returns the authors of the uncommitted work that the file is kept for. */
async function sweepFile(
  observer: Observer,
  members: Map<number, Member>,
  file: { path: string; worktree: Worktree | undefined; status: Status | undefined; inUse: boolean },
): Promise<number[]> {
  const { draft, now } = observer;
  const { path, worktree, status } = file;
  const record = await draft.get(FILES, [path]);
  if (!record) return [];
  const authors = (): number[] => uncommittedChanges(record).map(({ by }) => by.key);
  if (draft.isFull) return authors();
  const isSettled = status && authors().length > 0 && settle(path, await observe(observer, path), status);
  if (dropEndedSightings(record, members) || isSettled) draft.set(FILES, [path], record);
  const awaitsCommit = worktree && !status?.uncommitted.isIgnored(path) &&
    uncommittedChanges(record).some(({ at }) => now - at < KEPT_MS);
  const isNeeded = file.inUse || Object.keys(record.sightings).length > 0 || authors().some((key) => members.has(key));
  if (awaitsCommit || isNeeded) return authors();
  draft.delete(FILES, [path]);
  return [];
}

function dropEndedSightings(record: FileRecord, members: Map<number, Member>): boolean {
  const ended = Object.keys(record.sightings).filter((key) => {
    const member = members.get(Number(key));
    return !member || !sightingOf(record, member.tracked);
  });
  for (const key of ended) delete record.sightings[key];
  return ended.length > 0;
}

async function sweepAgents(
  { draft }: Observer,
  members: Map<number, Member>,
  authors: Set<number>,
  startedAt: number,
): Promise<void> {
  const drop = async <K extends Key, V>(
    table: Table<K, V>,
    isOver: (key: K) => boolean | Promise<boolean>,
  ): Promise<void> => {
    for (const { key } of await draft.list(table)) if (!draft.isFull && await isOver(key)) draft.delete(table, key);
  };
  for (const { key, value: tracked } of await draft.list(TRACKED_AGENTS)) {
    if (members.has(tracked.key) || draft.isFull) continue;
    if (!authors.has(tracked.key)) draft.delete(TRACKED_AGENTS, key);
    else if (await draft.get(WATCH_LISTS, [tracked.key, tracked.lastPage])) forgetAll(draft, tracked);
  }
  await drop(WATCH_LISTS, ([agent]) => !members.has(agent));
  for (const { key: [agent, id], value } of await draft.list(RUNNING_CALLS)) {
    if (!members.has(agent) && !draft.isFull) dropCall(draft, id, value);
  }
  await drop(INBOXES, ([agent]) => !members.has(agent));
  await drop(WRITTEN_IN, async ([, path, root]) => !await draft.get(FILES, [root + path]));
  for (const { key } of await draft.list(ENDED_WINDOWS, { end: [startedAt - WINDOWS_KEPT_MS], limit: 1000 })) {
    if (!draft.isFull) draft.delete(ENDED_WINDOWS, key);
  }
}
