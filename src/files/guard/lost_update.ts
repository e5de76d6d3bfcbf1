import { formatClock } from "../../platform/local_time.ts";
import { counted } from "../../platform/text.ts";
import { findWorktree } from "../../platform/worktree.ts";
import { ABSENT, isLog, isWithin } from "../disk.ts";
import { nameOf } from "../herd.ts";
import { observe } from "../observe.ts";
import { areaOf, type Pass } from "../pass.ts";
import { type Author, type Change, FILES, latest, uncommittedChanges, unseenChanges } from "../record/file.ts";
import { sightingOf } from "../record/tracked_agent.ts";
import { shownName, shownPath } from "../wording.ts";

/** A change by another agent that the calling agent would overwrite without having seen it. */
export interface LostUpdate {
  path: string;
  change: Change & { by: Author };
  /** When the calling agent last saw the file, if ever. */
  seenAt?: number;
}

const MAX_SHOWN = 5;

/**
 * What replacing or removing a whole file would lose. A scratch file is outside every worktree and the caller's directory.
 *
 * | The calling agent    | Another agent's change counts if                                         |
 * | -------------------- | ------------------------------------------------------------------------ |
 * | has sighted the file | it came after that                                                       |
 * | has never seen it    | it is certain and uncommitted, and the file is no scratch file           |
 */
export async function lostUpdate(pass: Pass, path: string): Promise<LostUpdate | undefined> {
  const { draft, me } = pass;
  if (isLog(path) || !await draft.get(FILES, [path])) return undefined;
  const record = await observe(pass, path, { thorough: true });
  if (latest(record).version === ABSENT) return undefined;
  const sighting = sightingOf(record, me);
  const hasSeen = sighting !== undefined && !sighting.blind;
  const since = sighting ? unseenChanges(record, me.key, sighting).toReversed() : [];
  const isScratch = !isWithin(path, areaOf(pass)) && !findWorktree(path);
  const ever = hasSeen || isScratch ? [] : uncommittedChanges(record).filter((c) => c.certain);
  const others = [...since, ...ever].flatMap(({ by, ...rest }) => by && by.key !== me.key ? [{ ...rest, by }] : []);
  const change = others.find(({ certain }) => certain) ?? others[0];
  if (!change) return undefined;
  // The denial or the warning says all that a notice would, but a subagent's parent does not hear it.
  if (sighting?.stale && !pass.owner) {
    record.sightings[me.key] = { ...sighting, stale: "told" };
    draft.set(FILES, [path], record);
  }
  return { path, change, seenAt: hasSeen ? sighting.at : undefined };
}

/** Says who changed each file and when, and what to do. */
export async function describeLostUpdates({ draft, herd, cwd }: Pass, updates: LostUpdate[]): Promise<string> {
  const members = await herd.members(draft);
  const lines = updates.slice(0, MAX_SHOWN).map(({ path, change: { by, certain, at }, seenAt }) => {
    const name = shownName(nameOf(by, members));
    const who = certain ? `by ${name} at ${formatClock(at)}` : `at ${formatClock(at)} while ${name} ran a command`;
    const seen = seenAt === undefined ? "and you have not read it" : `after you last saw it at ${formatClock(seenAt)}`;
    return `${shownPath(path, cwd)} was changed ${who}, ${seen}.`;
  });
  if (updates.length > MAX_SHOWN) lines.push(`The same goes for ${counted(updates.length - MAX_SHOWN, "more file")}.`);
  const advice = updates.length === 1
    ? "Replacing or removing the whole file loses that change. Read the file again, and keep the change in what you write."
    : "Replacing or removing these files loses those changes. Read each again, and keep the changes in what you write.";
  return [...lines, advice].join("\n");
}
