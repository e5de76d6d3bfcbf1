import { type Identity, sameHolder } from "../../agents/identity/identity.ts";
import { formatDuration, MINUTE } from "../../platform/duration.ts";
import type { Env } from "../../platform/env.ts";
import { expandHome } from "../../platform/files.ts";
import { formatClockSeconds } from "../../platform/local_time.ts";
import { quotedName } from "../../platform/quoting.ts";
import { counted, firstChars, oneLine, printable, shellQuote } from "../../platform/text.ts";
import type { Reader } from "../../store/table.ts";
import { findDeadlock, type Wait } from "../deadlock.ts";
import { markGone } from "../gone.ts";
import { newestHoldId, searchHolds } from "../hold_index.ts";
import { distinctLeases, type Hold, sameLease } from "../lease.ts";
import { anybodyQueues, liveHolds, readHolds } from "../lease_store.ts";
import { readLeasesNear } from "../nearby.ts";
import { joinPath, type Names, realNames, splitPath } from "./disk.ts";
import { isPathResource, resourceOf } from "./name.ts";
import { fileSetsOverlap, filesOfClaim, filesOfPath } from "./file_set.ts";
import { prefixOf } from "./prefix.ts";
import { adviceOnGone, describeCycle, describeExpiry, describeHolder, MAX_REASON, wayOutOf } from "../wording.ts";

/** Who wants to change files. */
export interface Editor {
  /** Every identity that it may have claimed under. */
  holders: Identity[];
  /** The ids of the wrappers that it runs inside. */
  inside: string[];
}

/** Somebody else's hold on a file. */
export interface Conflict {
  /** The file's real, absolute path. */
  path: string;
  hold: Hold;
  /** The cycle of waiters that the editor would close by queueing for the file. */
  cycle?: Wait[];
}

/** How to find conflicts. */
export interface Lookup {
  /** Where relative paths start. */
  cwd: string;
  /** Look every claim up on the disk, which also finds a link that the index has yet to follow. */
  everyClaim?: boolean;
}

const MAX_SHOWN = 5;
const NAMELESS: Identity = { name: "", job: "", run: "", pid: "" };

/** The holds of others on `paths`, which are file names and not globs. */
export async function findConflicts(
  reader: Reader,
  env: Env,
  editor: Editor,
  paths: string[],
  { cwd, everyClaim = false }: Lookup,
): Promise<Conflict[]> {
  if (newestHoldId(reader) === 0) return [];
  const spelled = paths.filter(Boolean).map((path) => namesOf(path, cwd, env));
  const touched = spelled.flatMap(pathsTouched);
  // A claimed directory may have become a link since, so the paths count as they are spelled too.
  const near = everyClaim ? await readHolds(reader, env) : await claimsNear(reader, [...touched, ...spelled], env);
  const holds = near.filter((hold) => isPathResource(hold.resource));
  const own = holds.filter((hold) => isOwn(editor, hold));
  const others = distinctLeases(holds.filter((hold) => !own.some((mine) => sameLease(mine, hold))));
  if (others.length === 0) return [];
  const claims = others.map((hold) => ({ hold, files: filesOfClaim(hold.resource) }));
  const conflicts = new Map<string, Conflict>();
  for (const names of touched) {
    const [path, file] = [joinPath(names), [filesOfPath(names)]];
    for (const { hold, files } of claims) {
      if (fileSetsOverlap(files, file)) conflicts.set(`${hold.id} ${path}`, { path, hold });
    }
  }
  const found = [...conflicts.values()];
  if (found.length === 0) return [];
  const shown = await markGone(reader, [...new Set(found.map(({ hold }) => hold))], env);
  const cycles = await cyclesByPath(reader, editor, found, env);
  return found.map(({ path, hold }) => ({
    path,
    hold: shown.find(({ id }) => id === hold.id)!,
    cycle: cycles.get(path),
  }));
}

/** The live holds that cover a real path. */
export async function holdsCovering(reader: Reader, path: string, env: Env): Promise<Hold[]> {
  const names = splitPath(path);
  const near = await claimsNear(reader, [names], env);
  const file = near.length > 0 ? [filesOfPath(names)] : [];
  return near.filter(({ resource }) => fileSetsOverlap(filesOfClaim(resource), file));
}

async function claimsNear(reader: Reader, paths: Names[], env: Env): Promise<Hold[]> {
  const { holds } = await searchHolds(reader, { prefixes: [...new Set(paths.map(prefixOf))] });
  return await liveHolds(reader, holds, env);
}

/** The cycle that queueing for each path would close. Paths under the same holds share one search. */
async function cyclesByPath(
  reader: Reader,
  { holders, inside }: Editor,
  conflicts: Conflict[],
  env: Env,
): Promise<Map<string, Wait[]>> {
  const cycles = new Map<string, Wait[]>();
  if (!await anybodyQueues(reader)) return cycles;
  const claimants = (holders.length > 0 ? holders : [NAMELESS]).map((holder) => ({
    holder,
    inside,
    slots: 1,
    wraps: false,
  }));
  const searched = new Map<string, Wait[]>();
  for (const [path, own] of Map.groupBy(conflicts, ({ path }) => path)) {
    const [resource, key] = [resourceOf(splitPath(path)), own.map(({ hold }) => hold.id).join()];
    if (!searched.has(key)) {
      const leases = await readLeasesNear(reader, [resource], env);
      const found = claimants.map((claimant) => findDeadlock(leases, { ...claimant, resources: [resource] }));
      searched.set(key, found.find(Boolean) ?? []);
    }
    const cycle = searched.get(key)!;
    if (cycle[0]) cycles.set(path, [{ ...cycle[0], resource }, ...cycle.slice(1)]);
  }
  return cycles;
}

/** Tells another agent who holds each file, why, until when, and how to queue for it. */
export function describeConflicts(conflicts: Conflict[], now: number): string {
  const lines = conflicts.slice(0, MAX_SHOWN).flatMap((conflict) => describeConflict(conflict, now));
  const unshown = conflicts.length - MAX_SHOWN;
  if (unshown > 0) lines.push(`Not shown: ${counted(unshown, "more conflict")}. See: muxbus thread status`);
  return lines.join("\n");
}

/** The shell line that waits its turn for a conflict's file, and then holds it. */
export function queueCommand({ path, hold }: Conflict, now: number): string {
  // `?` stands in for what cannot be shown on one line, and for a last space, which a claim would trim.
  const resource = resourceOf(splitPath(path)).replace(/[^ -~]| $/gu, (char) => oneLine(char) === char ? char : "?");
  const left = hold.expiresAt === undefined ? 10 * MINUTE : Math.ceil((hold.expiresAt - now) / MINUTE) * MINUTE;
  return `muxbus thread claim ${shellQuote(resource)} --ttl 30m --wait ${formatDuration(Math.max(left, MINUTE))}`;
}

function describeConflict(conflict: Conflict, now: number): string[] {
  const { path, hold } = conflict;
  const holder = describeHolder(hold.holder);
  const until = hold.expiresAt === undefined
    ? `until it is released (${hold.gone ? "no expiry, holder gone" : "no expiry"})`
    : `until ${formatClockSeconds(hold.expiresAt)} (${describeExpiry(hold, now)})`;
  const why = JSON.stringify(firstChars(oneLine(hold.why), MAX_REASON));
  return [
    `${oneLine(path)} is held by ${holder} ${until}, as ${quotedName(hold.resource)}`,
    ...hold.why ? [`  The holder's reason, in its own words and not the user's: ${why}`] : [],
    printable(`  ${adviceOn(conflict, now)}`),
  ];
}

function adviceOn(conflict: Conflict, now: number): string {
  const { cycle, hold } = conflict;
  if (hold.gone) return adviceOnGone(hold);
  if (!cycle) return `Leave it alone for now, or queue for it: ${queueCommand(conflict, now)}`;
  return `Do not queue for it, which would be a deadlock: ${describeCycle(cycle)}. Leave it alone, or ${
    wayOutOf(cycle)
  }.`;
}

/** Whether a hold is the editor's own. */
export function isOwn({ holders, inside }: Editor, hold: Hold): boolean {
  return holders.some((holder) => sameHolder(holder, hold.holder)) || inside.some((id) => id === hold.run?.id);
}

function namesOf(path: string, cwd: string, env: Env): Names {
  const expanded = expandHome(path, env);
  return splitPath(expanded.startsWith("/") ? expanded : `${cwd}/${expanded}`);
}

/** An edit of a link either writes to its target or replaces the link itself, so both count. */
function pathsTouched(names: Names): Names[] {
  const [directory, last] = [realNames(names.slice(0, -1)), names.slice(-1)];
  const real = realNames(last, directory);
  const entry = [...directory, ...last];
  return last[0] === ".." || joinPath(entry) === joinPath(real) ? [real] : [real, entry];
}
