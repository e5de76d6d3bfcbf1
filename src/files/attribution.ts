// Who probably made a change that no tool call owned up to. The windows that were open at its time are narrowed row by
// row, and a row that would leave none is passed over. The answer is an agent only if one is left.
//
// | Keep the windows that                 | Because                                          |
// | ------------------------------------- | ------------------------------------------------ |
// | name the file                         | `prettier --write a.ts` beats `npm test`         |
// | ran git in its worktree               | `git checkout` beats `npm test`                  |
// | are in its innermost worktree         | a command keeps out of nested worktrees          |
// | are of agents that have work in it    | a formatter mostly rewrites its own agent's work |
//
// Having read the file is no hint: the reader is the one who must hear if the guess is wrong.
import { SECOND } from "../platform/duration.ts";
import { findWorktree } from "../platform/worktree.ts";
import { ABSENT, isWithin } from "./disk.ts";
import type { Observer } from "./pass.ts";
import { ENDED_WINDOWS, RUNNING_CALLS, type RunningCall, type Window, WINDOWS_KEPT_MS } from "./record/calls.ts";
import { type Author, type FileRecord, uncommittedChanges } from "./record/file.ts";
import { changedPaths } from "./steps_of_call.ts";

const MAX_ENDED = 500;
const WRITE_TAKES_MS = 5 * SECOND;

/** How many uncommitted files without a record are given a likely author at a time. */
export const MAX_UNRECORDED: number = 100;

/** The windows that were open at some time from `start` to `end`. A running call names the files that it writes. */
export async function windowsAt(observer: Observer, start: number, end: number = start): Promise<Window[]> {
  const { draft, herd, me } = observer;
  const ended = await draft.list(ENDED_WINDOWS, { start: [start], limit: MAX_ENDED });
  const running = (await draft.list(RUNNING_CALLS)).map(({ value }) => value);
  // A call that a person interrupts has no second hook.
  const members = running.some(({ by }) => by.key !== me?.key) ? await herd.members(draft) : undefined;
  const unended = running.map((call): Window =>
    call.by.key === me?.key || members?.get(call.by.key)?.inTurn
      ? { ...call, mentions: [...call.mentions, ...call.steps.flatMap(changedPaths)] }
      : windowOfCutCall(call)
  );
  return [...unended, ...ended.map(({ value }) => value)].filter(({ from, to = start }) => from <= end && to >= start);
}

/** What a call with no second hook can have changed, as when its agent died: the files that it names, at once. */
export function windowOfCutCall({ by, from, steps }: RunningCall): Required<Window> {
  return { by, from, to: from + WRITE_TAKES_MS, areas: [], mentions: steps.flatMap(changedPaths), gitRoots: [] };
}

/** The one agent whose command can have changed a file at the time `at`. */
export async function likelyAuthor(
  observer: Observer,
  file: { path: string; record: FileRecord | undefined },
  at: number,
  counts: (window: Window) => boolean = () => true,
): Promise<Author | undefined> {
  const { path, record } = file;
  const covers = (directories: string[]): boolean => directories.some((directory) => isWithin(path, directory));
  let windows = (await windowsAt(observer, at)).filter(counts).filter(({ areas, mentions }) =>
    covers(areas) || covers(mentions)
  );
  const preferences: ((window: Window) => boolean)[] = [
    ({ mentions }) => mentions.includes(path),
    ({ gitRoots }) => covers(gitRoots),
    ({ areas }) => windows.length > 1 && areas.includes(findWorktree(path)?.root ?? ""),
    ({ by }) => record !== undefined && uncommittedChanges(record).some((change) => change.by.key === by.key),
  ];
  for (const isPreferred of preferences) {
    if (windows.some(isPreferred)) windows = windows.filter(isPreferred);
  }
  const named = windows.some(({ mentions }) => mentions.includes(path));
  return (named ? undefined : record?.backgroundWriter) ?? soleAuthor(windows);
}

/** Gives the version in which a file was first found its likely author, if a command other than git wrote it. */
export async function attributeFirstVersion(
  observer: Observer,
  file: { path: string; record: FileRecord },
): Promise<void> {
  const first = file.record.changes[0]!;
  if (first.n > 1 || first.by || first.version === ABSENT || observer.now - first.at > WINDOWS_KEPT_MS) return;
  first.by = await likelyAuthor(observer, file, first.at, ({ gitRoots }) => gitRoots.length === 0);
}

/** The agent of some windows, if all are of one. */
export function soleAuthor(windows: Window[]): Author | undefined {
  return windows.every(({ by }) => by.key === windows[0]!.by.key) ? windows[0]?.by : undefined;
}
