import { formatClock } from "../../platform/local_time.ts";
import { ABSENT, isLog } from "../disk.ts";
import { isHeldBy, nameOf } from "../herd.ts";
import { observeIfRoom } from "../observe.ts";
import type { Pass } from "../pass.ts";
import { FILES, latest, type Sighting, unseenChanges } from "../record/file.ts";
import { post } from "../record/inbox.ts";
import { sightingOf } from "../record/tracked_agent.ts";
import { listed, shownName, shownPath } from "../wording.ts";

/** A file that has changed behind an agent's back. */
interface StaleFile {
  path: string;
  sighting: Sighting;
  isHeld: boolean;
  isRemoved: boolean;
  /** Those who certainly changed it. */
  names: string[];
}

/**
 * One line on those of `paths` whose change is still news to the calling agent, which then counts as told. The files
 * that it is `reading` now stay due, in case that read fails.
 */
export async function staleNotice(pass: Pass, paths: string[], reading: string[]): Promise<string | undefined> {
  const files: StaleFile[] = [];
  for (const path of paths) {
    if (reading.includes(path)) await post(pass.draft, pass.me.key, "paths", path);
    else files.push(...await takeIfStale(pass, path));
  }
  if (files.length <= 1) return files[0] && describeOne(files[0], pass.cwd);
  const verbs = new Set(files.map(({ isHeld, sighting }) => isHeld ? "hold" : verbOf(sighting)));
  const entries = files.map(({ path, names, isRemoved }) => {
    const note = [...isRemoved ? ["removed"] : [], ...names.length > 0 ? [`by ${listed(names)}`] : []].join(" ");
    return shownPath(path, pass.cwd) + (note ? ` (${note})` : "");
  });
  return `${files.length} files that you ${[...verbs].join(" or ")} were changed: ${listed(entries)}`;
}

async function takeIfStale(pass: Pass, path: string): Promise<StaleFile[]> {
  const { draft, herd, me, agent } = pass;
  // The change may have been undone since it was recorded.
  const record = await observeIfRoom(pass, path);
  const sighting = sightingOf(record, me);
  if (sighting?.stale !== "due") return [];
  const authors = unseenChanges(record, me.key, sighting).flatMap(({ by, certain }) => certain && by ? [by] : []);
  const isHeld = (await herd.holdsOn(path)).some((hold) => isHeldBy(hold, agent));
  // Logs and scratch files change all the time, and their readers know that.
  const isExpected = authors.length === 0 && !isHeld && (sighting.outside || isLog(path));
  const isNews = !isExpected && (isHeld || sighting.how !== "held");
  // A sighting that stays due is not told again either, since its letter is gone.
  if (!draft.isFull) {
    record.sightings[me.key] = { ...sighting, stale: isNews ? "told" : undefined };
    draft.set(FILES, [path], record);
  }
  if (!isNews) return [];
  const members = authors.length > 0 ? await herd.members(draft) : new Map();
  const names = [...new Set(authors.map((author) => shownName(nameOf(author, members))))];
  return [{ path, sighting, isHeld, isRemoved: latest(record).version === ABSENT, names }];
}

function describeOne({ path, sighting, isHeld, isRemoved, names }: StaleFile, cwd: string): string {
  const relation = isHeld ? "hold" : `${verbOf(sighting)} at ${formatClock(sighting.at)}`;
  const by = names.length > 0 ? ` by ${listed(names)}` : "";
  return `${shownPath(path, cwd)}, which you ${relation}, was ${isRemoved ? "removed" : "changed"}${by}`;
}

function verbOf({ how }: Sighting): string {
  return how === "wrote" ? "wrote" : "read";
}
