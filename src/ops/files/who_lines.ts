import { relative } from "node:path";
import { isWithin } from "../../files/disk.ts";
import type { FileFacts, Write } from "../../files/lookup.ts";
import type { Hold } from "../../leases/lease.ts";
import { describeHolder, describeTerm, MAX_REASON } from "../../leases/wording.ts";
import { DAY } from "../../platform/duration.ts";
import { formatClock, formatDateTime } from "../../platform/local_time.ts";
import { quoted, quotedName } from "../../platform/quoting.ts";
import type { Paint } from "../../platform/style.ts";
import { counted, firstChars } from "../../platform/text.ts";
import { findWorktree } from "../../platform/worktree.ts";
import { type AuthorsFiles, byAuthor } from "./who.ts";

/** How many files a list shows. An untracked node_modules must not fill an agent's context. */
export const MAX_FILES: number = 50;

/** How to show who has files. */
export interface WhoStyle {
  paint: Paint;
  now: number;
  /** Paths are spelled from here. */
  cwd: string | undefined;
  limit: number;
  /** Says how to see the files that are left out. */
  forMore: string;
}

/** What the lines of one answer share. */
interface View extends WhoStyle {
  shown(path: string): string;
}

/** Files that were asked for by name, one by one, or else the uncommitted ones by author. */
export function whoLines(files: FileFacts[], isNamed: boolean, style: WhoStyle): string[] {
  const view = { ...style, shown: pathsFrom(style.cwd) };
  const lines = isNamed ? fileList(files, view) : byAuthor(files).flatMap((group) => authorLines(group, view));
  return lines.length > 0 ? lines : ["nothing is uncommitted"];
}

/** Of too many files, those that were only read are left out first. */
function fileList(files: FileFacts[], view: View): string[] {
  const rank = ({ lastWrite, holds }: FileFacts): number => lastWrite ? 0 : holds.length > 0 ? 1 : 2;
  const kept = new Set(files.toSorted((a, b) => rank(a) - rank(b)).slice(0, view.limit));
  return [...files.filter((file) => kept.has(file)).flatMap((file) => fileLines(file, view)), ...rest(files, view)];
}

function fileLines({ path, exists, holds, lastWrite, readers }: FileFacts, view: View): string[] {
  const { paint, now } = view;
  const facts = [
    ...holds.map((hold) => `held by ${describeClaim(hold, now)}`),
    ...lastWrite ? [`${exists ? "written" : "removed"} ${describeWrite(lastWrite, now)}`] : [],
    // The line above says enough of the last writer.
    ...readers.filter(({ wrote, stale }) => stale || !wrote).map(({ name, at, stale, wrote }) =>
      `${wrote ? "seen" : "read"} by ${quotedName(name)} at ${when(at, now)}${stale ? paint("yellow", " (stale)") : ""}`
    ),
  ];
  if (!exists && !lastWrite) facts.unshift("no such file");
  if (facts.length === 0) facts.push("no claim, and no read or write on record");
  return [paint("bold", view.shown(path)), ...facts.map((fact) => `  ${fact}`)];
}

function authorLines({ author, certain, files }: AuthorsFiles, view: View): string[] {
  const name = author &&
    `${quotedName(author.name)} (${author.inTurn ? "in mid-turn" : author.live ? "at rest" : "gone"})`;
  const heading = name === undefined ? "no known author" : certain ? name : `while ${name} ran a command`;
  const lines = files.slice(0, view.limit).map(({ facts: { path, exists, holds }, at }) => {
    const notes = [
      ...at === undefined ? [] : [when(at, view.now)],
      ...exists ? [] : ["removed"],
      ...new Set(holds.map(({ holder, gone }) => `held by ${describeHolder(holder)}${gone ? " (holder gone)" : ""}`)),
    ];
    return `${view.shown(path)}  ${view.paint("dim", notes.join(", "))}`.trimEnd();
  });
  return [view.paint("bold", heading), ...[...lines, ...rest(files, view)].map((line) => `  ${line}`)];
}

function rest({ length }: unknown[], { limit, forMore }: View): string[] {
  return length > limit ? [`and ${counted(length - limit, "more file")}; ${forMore}`] : [];
}

function describeClaim(hold: Hold, now: number): string {
  const why = hold.why ? `: ${quoted(firstChars(hold.why, MAX_REASON))}` : "";
  return `${describeHolder(hold.holder)} as ${quotedName(hold.resource)} (${describeTerm(hold, now)})${why}`;
}

function describeWrite({ author, certain, at }: Write, now: number): string {
  if (!author) return `at ${when(at, now)}, with no known author`;
  const name = quotedName(author.name);
  return certain ? `by ${name} at ${when(at, now)}` : `at ${when(at, now)}, while ${name} ran a command`;
}

function when(at: number, now: number): string {
  return now - at < DAY / 2 ? formatClock(at) : formatDateTime(at);
}

/** Spells a path from `cwd` if it is in the same worktree, as git does, and otherwise whole. */
function pathsFrom(cwd: string | undefined): View["shown"] {
  if (cwd === undefined || cwd === "/") return quotedName;
  const top = findWorktree(cwd)?.root ?? cwd;
  return (path) => quotedName(isWithin(path, top) ? relative(cwd, path) || "." : path);
}
