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
import { distinctLeases, type Hold, type Leases, sameLease } from "../lease.ts";
import { readHolds, readQueue } from "../lease_store.ts";
import { joinPath, type Names, realNames, splitPath } from "./disk.ts";
import { isPathResource, resourceOf } from "./name.ts";
import { fileSetsOverlap, filesOfClaim, filesOfPath } from "./file_set.ts";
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

const MAX_SHOWN = 5;
const NAMELESS: Identity = { name: "", job: "", run: "", pid: "" };

/** The holds of others on `paths`, which are file names and not globs. Relative ones start at `cwd`. */
export async function findConflicts(
  reader: Reader,
  env: Env,
  editor: Editor,
  paths: string[],
  cwd: string,
): Promise<Conflict[]> {
  const all = await readHolds(reader, env);
  const holds = all.filter((hold) => isPathResource(hold.resource));
  const own = holds.filter((hold) => isOwn(editor, hold));
  const others = distinctLeases(holds.filter((hold) => !own.some((mine) => sameLease(mine, hold))));
  if (others.length === 0) return [];
  const claims = others.map((hold) => ({ hold, files: filesOfClaim(hold.resource) }));
  const conflicts = new Map<string, Conflict>();
  for (const names of paths.filter(Boolean).flatMap((path) => pathsTouched(path, cwd, env))) {
    const [path, file] = [joinPath(names), [filesOfPath(names)]];
    for (const { hold, files } of claims) {
      if (fileSetsOverlap(files, file)) conflicts.set(`${hold.id} ${path}`, { path, hold });
    }
  }
  const found = [...conflicts.values()];
  if (found.length === 0) return [];
  const leases = { holds: all, queue: await readQueue(reader, env) };
  const shown = await markGone(reader, [...new Set(found.map(({ hold }) => hold))], env);
  const cycles = cyclesByPath(editor, found, leases);
  return found.map(({ path, hold }) => ({
    path,
    hold: shown.find(({ id }) => id === hold.id)!,
    cycle: cycles.get(path),
  }));
}

/** The cycle that queueing for each path would close. Paths under the same holds share one search. */
function cyclesByPath({ holders, inside }: Editor, conflicts: Conflict[], leases: Leases): Map<string, Wait[]> {
  const cycles = new Map<string, Wait[]>();
  if (leases.queue.length === 0) return cycles;
  const claimants = (holders.length > 0 ? holders : [NAMELESS]).map((holder) => ({
    holder,
    inside,
    slots: 1,
    wraps: false,
  }));
  const searched = new Map<string, Wait[]>();
  for (const [path, own] of Map.groupBy(conflicts, ({ path }) => path)) {
    const [resource, key] = [resourceOf(splitPath(path)), own.map(({ hold }) => hold.id).join()];
    const cycle = searched.get(key) ??
      claimants.map((claimant) => findDeadlock(leases, { ...claimant, resources: [resource] })).find(Boolean) ?? [];
    searched.set(key, cycle);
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

/** An edit of a link either writes to its target or replaces the link itself, so both count. */
function pathsTouched(path: string, cwd: string, env: Env): Names[] {
  const expanded = expandHome(path, env);
  const names = splitPath(expanded.startsWith("/") ? expanded : `${cwd}/${expanded}`);
  const [directory, last] = [realNames(names.slice(0, -1)), names.slice(-1)];
  const real = realNames(last, directory);
  const entry = [...directory, ...last];
  return last[0] === ".." || joinPath(entry) === joinPath(real) ? [real] : [real, entry];
}
