// A command that takes many files at once, and among them another agent's uncommitted work.
//
// | The command                     | Its author is in mid-turn, or the file is claimed | Otherwise   |
// | ------------------------------- | ------------------------------------------------- | ----------- |
// | discards, hides or removes them | denied                                            | denied once |
// | sweeps them into a commit       | denied                                            | passes      |
import type { Conflict } from "../../leases/paths/guard.ts";
import { fingerprint } from "../../platform/fingerprint.ts";
import { printable } from "../../platform/text.ts";
import { attributeFirstVersion, MAX_UNRECORDED } from "../attribution.ts";
import { ABSENT, isDirectory, isLog } from "../disk.ts";
import type { GitRisk } from "../git/risks.ts";
import { nameOf } from "../herd.ts";
import { observeIfRoom } from "../observe.ts";
import type { Pass } from "../pass.ts";
import { below } from "../record/draft.ts";
import {
  type Author,
  type Change,
  type FileRecord,
  FILES,
  latest,
  onePerAuthor,
  uncommittedChanges,
} from "../record/file.ts";
import { isTrackable } from "../steps_of_call.ts";
import { listed, shownName, shownPath } from "../wording.ts";

/** A command that takes many files: one of git's, or the removal of a directory. */
export type Risk = Pick<GitRisk, "type" | "command" | "files"> & Partial<Pick<GitRisk, "narrower">>;

/** Why a call should not run. */
export interface Objection {
  text: string;
  /** Set if it is raised only once. It is the same for the same command on the same work. */
  once?: number;
}

/** The uncommitted changes in one file. */
interface Work {
  path: string;
  changes: (Change & { by: Author })[];
}

/** One reason to keep away from a file. */
interface Stake {
  path: string;
  /** Whose it is, in words. */
  whose: string;
  /** It does not pass the second time. */
  stands: boolean;
}

const MAX_OWN_NAMED = 20;
const MAX_AUTHORS_SHOWN = 8;

/** The objection to a risk, if the work of others is at stake. `conflicts` gives their holds on some paths. */
export async function objectToRisk(
  pass: Pass,
  risk: Risk,
  conflicts: (paths: string[]) => Promise<Conflict[]>,
): Promise<Objection | undefined> {
  const { draft, herd, me, cwd } = pass;
  const works = await workIn(pass, risk);
  const held = await conflicts([...risk.files.keys()]);
  const members = await herd.members(draft);
  const authored = works.flatMap(({ path, changes }) =>
    onePerAuthor(changes).filter(({ by }) => by.key !== me.key).map(({ by, certain }): Stake => {
      const member = members.get(by.key);
      const who = `${shownName(nameOf(by, members))} (${member?.inTurn ? "in mid-turn" : member ? "at rest" : "gone"})`;
      return { path, whose: certain ? `by ${who}` : `while ${who} ran a command`, stands: member?.inTurn ?? false };
    })
  );
  const stakes = [
    ...authored.map((stake) => ({ ...stake, whose: `changed ${stake.whose}` })),
    ...held.map(({ path, hold }) => ({ path, whose: `claimed by ${shownName(hold.holder.name)}`, stands: true })),
  ].filter(({ stands }) => stands || risk.type === "discard");
  if (stakes.length === 0) return undefined;

  const stands = stakes.some((stake) => stake.stands);
  const own = works.filter(({ path, changes }) =>
    changes.length > 0 && changes.every(({ by }) => by.key === me.key) && !held.some((each) => each.path === path)
  );
  const narrower = risk.narrower?.(own.length <= MAX_OWN_NAMED ? own.map(({ path }) => path) : []);
  const lines = [
    `${risk.command} ${risk.type === "sweep" ? "sweeps up unfinished" : "takes away uncommitted"} work of others:`,
    ...describeStakes(stakes, cwd),
    ...narrower ? [`For your own files only: ${printable(narrower).replaceAll("\n", "\\n")}`] : [],
  ];
  const atStake = works.filter(({ path }) => stakes.some((stake) => stake.path === path));
  const work = atStake.map(({ path, changes }) => [path, changes[0]?.version]).sort();
  return { text: lines.join("\n"), once: stands ? undefined : fingerprint(JSON.stringify([risk.command, work])) };
}

async function workIn(pass: Pass, { files }: Risk): Promise<Work[]> {
  const works: Work[] = [];
  let unrecorded = 0;
  for (const [path, { headBlob }] of files) {
    if (!isTrackable(path)) continue;
    if (isDirectory(path)) works.push(...await workBelow(pass, path));
    else if (await pass.draft.get(FILES, [path]) || unrecorded++ < MAX_UNRECORDED) {
      const record = await observeIfRoom(pass, path);
      await attributeFirstVersion(pass, { path, record });
      works.push({ path, changes: uncommittedChanges(record, headBlob) });
    }
  }
  return works;
}

/** Only the certain changes count here, because builds write into directories too and git has not been asked. */
async function workBelow(pass: Pass, directory: string): Promise<Work[]> {
  const works: Work[] = [];
  const certainIn = (record: FileRecord): Work["changes"] => uncommittedChanges(record).filter((each) => each.certain);
  for (const { key: [path], value } of await pass.draft.list(FILES, below(directory))) {
    const record = certainIn(value).length > 0 && !isLog(path) && await observeIfRoom(pass, path);
    if (record && latest(record).version !== ABSENT) works.push({ path, changes: certainIn(record) });
  }
  return works;
}

function describeStakes(stakes: Stake[], cwd: string): string[] {
  const groups = new Map<string, Set<string>>();
  for (const { whose, path } of stakes.toSorted((a, b) => Number(b.stands) - Number(a.stands))) {
    groups.set(whose, (groups.get(whose) ?? new Set<string>()).add(shownPath(path, cwd)));
  }
  const lines = [...groups].map(([whose, paths]) => `- ${listed([...paths])}: ${whose}`);
  return lines.length > MAX_AUTHORS_SHOWN ? [...lines.slice(0, MAX_AUTHORS_SHOWN), "- more: see `muxbus who`"] : lines;
}
