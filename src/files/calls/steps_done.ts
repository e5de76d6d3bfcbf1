// What the end of a tool call adds to the record.
//
// | The step | The file's change    | The agent's sighting                                                |
// | -------- | -------------------- | ------------------------------------------------------------------- |
// | read     |                      | the version from before the call, since a later one may be unseen   |
// | edit     | the agent's          | stays stale if it was, and blind if the agent never saw the file    |
// | replace  | the agent's          | the new version                                                     |
// | remove   | the agent's          | the same, for a file. A directory's known files only get the change |
// | move     | the agent's, on both | as for an edit. The new name also gets the old one's authors        |
import { ABSENT, isDirectory } from "../disk.ts";
import { noteOverlaps } from "../notices/overlap.ts";
import { observe, recordChange, sight } from "../observe.ts";
import type { Pass } from "../pass.ts";
import type { BegunStep } from "../record/calls.ts";
import { below } from "../record/draft.ts";
import { addChange, type FileRecord, FILES, latest, onePerAuthor, uncommittedChanges } from "../record/file.ts";
import { asAuthor, sightingOf } from "../record/tracked_agent.ts";
import type { Step } from "../step.ts";
import { changedPaths, isTrackable, trackedSteps } from "../steps_of_call.ts";

const MAX_BELOW = 200;
// No file has this version, so the same bytes are still news to an agent that has it.
const UNSEEN = "unseen";

/** The steps of a call whose beginning was not seen, as if it had changed whatever has changed since the last look. */
export async function asBegun({ draft }: Pass, steps: Step[]): Promise<BegunStep[]> {
  const numberOf = async (path: string): Promise<number> => (await draft.get(FILES, [path]))?.changes.at(-1)?.n ?? 0;
  return await Promise.all(
    trackedSteps(steps).map(async (step) => ({ ...step, before: await Promise.all(changedPaths(step).map(numberOf)) })),
  );
}

/** Records what the steps of a call that has run have read and written. */
export async function recordSteps(pass: Pass, steps: BegunStep[]): Promise<void> {
  for (const step of steps) {
    if (pass.draft.isFull) return;
    if (step.type === "read") await recordRead(pass, step);
    else if (step.type === "move") await recordMove(pass, step);
    else await recordWrite(pass, step);
  }
}

async function recordRead(pass: Pass, { path, before }: BegunStep): Promise<void> {
  const record = await observe(pass, path);
  if (latest(record).version === ABSENT) return;
  const { n, version } = record.changes.find((change) => change.n === before[0]) ?? latest(record);
  await sight(pass, { path, record }, { n, version, how: "read" });
}

async function recordWrite(pass: Pass, { type, path, before: [before = 0], background }: BegunStep): Promise<void> {
  const record = await signed(pass, path, before);
  if (!record && type !== "remove") await coSign(pass, path, before);
  if (background && type !== "remove") {
    const written = record ?? await observe(pass, path);
    pass.draft.set(FILES, [path], Object.assign(written, { backgroundWriter: asAuthor(pass.me) }));
  }
  if (record && type === "edit") await sightEdit(pass, { path, record }, before);
  else if (record) await sight(pass, { path, record }, { ...latest(record), how: "wrote" });
  else if (type === "remove") {
    for (const file of await knownBelow(pass, path)) await signed(pass, file.path, latest(file.record).n);
  }
}

async function recordMove(pass: Pass, { path, to, before }: BegunStep & { type: "move" }): Promise<void> {
  if (!isDirectory(to)) return await moveFile(pass, { from: path, to }, before);
  for (const file of await knownBelow(pass, path)) {
    const target = to + file.path.slice(path.length);
    if (isTrackable(target)) await moveFile(pass, { from: file.path, to: target }, [latest(file.record).n, 0]);
  }
}

async function moveFile(pass: Pass, { from, to }: { from: string; to: string }, before: number[]): Promise<void> {
  const [source, target] = [await signed(pass, from, before[0] ?? 0), await signed(pass, to, before[1] ?? 0)];
  if (!target) return;
  const old = source && { ...source, changes: source.changes.slice(0, -1) };
  const carried = onePerAuthor(old ? uncommittedChanges(old) : []);
  const others = carried.filter(({ by, certain }) => certain && by.key !== pass.me.key);
  for (const { by, at } of others) addChange(target, { version: latest(target).version, at, by, certain: true });
  const known = source && sightingOf(source, pass.me);
  const blind = others.length > 0 && (!known || known.blind || known.n < latest(source).n);
  await sight(pass, { path: to, record: target }, { ...latest(target), how: "wrote", blind });
}

async function sightEdit(pass: Pass, file: { path: string; record: FileRecord }, before: number): Promise<void> {
  const { record } = file;
  const known = sightingOf(record, pass.me);
  if (known && known.n < latest(record).n) return;
  const start = known ?? record.changes.find(({ n }) => n === before) ?? latest(record);
  await sight(pass, file, { ...start, how: "wrote", blind: known ? known.blind : true });
}

/** The record of a file that the calling agent has changed since the change `before`, with that change as its own. */
async function signed(pass: Pass, path: string, before: number): Promise<FileRecord | undefined> {
  if (pass.draft.isFull) return undefined;
  const by = asAuthor(pass.me);
  const record = await observe(pass, path, { by });
  const change = latest(record);
  const isAnothers = change.certain && change.by?.key !== by.key;
  if (change.n <= before || isAnothers || (change.n === 1 && change.version === ABSENT)) return undefined;
  // Another agent's hook may have found the change first.
  Object.assign(change, { by, certain: true });
  delete record.backgroundWriter;
  pass.draft.set(FILES, [path], record);
  await noteOverlaps(pass, { path, record });
  return record;
}

/**
 * When two calls write one file at once, the hook that comes first signs for both. The second then adds its own change,
 * and takes back the first agent's knowledge of the file, which holds more than that agent wrote.
 */
async function coSign(pass: Pass, path: string, before: number): Promise<void> {
  const { draft, me } = pass;
  const record = !draft.isFull && await draft.get(FILES, [path]);
  const since = record ? record.changes.filter(({ n }) => n > before) : [];
  const { n, version, at, by, certain, committed } = since.at(-1) ?? {};
  if (!record || !version || !at || !by || !certain || since.some((change) => change.by?.key === me.key)) return;
  const sighting = record.sightings[by.key];
  if (sighting?.how === "wrote" && sighting.n === n) sighting.version = UNSEEN;
  await recordChange(pass, { path, record }, { version, at, by: asAuthor(me), certain, committed });
  draft.set(FILES, [path], record);
}

async function knownBelow({ draft }: Pass, directory: string): Promise<{ path: string; record: FileRecord }[]> {
  const entries = await draft.list(FILES, { ...below(directory), limit: MAX_BELOW });
  return entries.map(({ key: [path], value: record }) => ({ path, record }));
}
