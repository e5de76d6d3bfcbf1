import { SECOND } from "../../platform/duration.ts";
import { readRange, readTextIfPresent, statIfPresent } from "../../platform/files.ts";
import { soleAuthor, windowsAt } from "../attribution.ts";
import { isWithin } from "../disk.ts";
import { nameOf } from "../herd.ts";
import type { Pass } from "../pass.ts";
import type { Author } from "../record/file.ts";
import { post } from "../record/inbox.ts";
import { saveTrackedAgent } from "../record/tracked_agent.ts";
import { listed, shownName } from "../wording.ts";

/** A line of git's reflog of HEAD. */
interface Move {
  from: string;
  to: string;
  /** It was made at some time in this span. */
  span: [start: number, end: number];
  /** Such as `checkout`, `reset` or `rebase`. */
  action: string;
  /** What a checkout has left, if that is not where it went. */
  leftBranch?: string;
}

const ENTRY = /^(\w+) (\w+) .* (\d+) [+-]\d+\t([\w-]+)(?:: moving from (\S+) to (\S+)$)?/;
const MAX_TAIL = 16 * 1024;
const MAX_MOVES = 8;

/**
 * Leaves the calling agent a notice if somebody else has moved its worktree's HEAD since its last hook, and returns
 * whether anybody has. A commit changes no file and no branch under the agent, so it does not count.
 */
export async function noteBranchMoves(pass: Pass): Promise<boolean> {
  const { draft, me, worktree } = pass;
  if (!worktree) return false;
  const path = `${worktree.gitDir}/logs/HEAD`;
  const info = statIfPresent(path);
  const [known, size] = [me.reflog?.path === path ? me.reflog.size : undefined, info?.size ?? 0];
  if (known === size) return false;
  saveTrackedAgent(draft, Object.assign(me, { reflog: { path, size } }));
  if (known === undefined || size < known) return false;
  const moves = movesIn(readRange(path, Math.max(known, size - MAX_TAIL), size), info?.mtime?.getTime() ?? 0);
  const judged = await Promise.all(
    moves.slice(-MAX_MOVES).map(async (move) => ({
      ...move,
      by: await moverOf(pass, worktree.root, move),
    })),
  );
  const others = judged.filter(({ by }) => by?.key !== me.key);
  const line = others.length > 0 && await describe(pass, others, readTextIfPresent(`${worktree.gitDir}/HEAD`) ?? "");
  if (line) await post(draft, me.key, "lines", line);
  return moves.length > 0;
}

function movesIn(text: string, lastAt: number): Move[] {
  const lines = text.trimEnd().split("\n");
  return lines.flatMap((line, index): Move[] => {
    const [, from, to, seconds, action, left, entered] = ENTRY.exec(line) ?? [];
    const leftBranch = left === entered ? undefined : left;
    if (!action || action === "commit" || (from === to && !leftBranch)) return [];
    const start = Number(seconds) * SECOND;
    const span: Move["span"] = index === lines.length - 1 ? [lastAt, lastAt] : [start, start + SECOND];
    return [{ from: from!, to: to!, span, action, leftBranch }];
  });
}

/** The calling agent if it can have made the move, else the one agent that ran git here at the time. */
async function moverOf(pass: Pass, root: string, { span }: Move): Promise<Author | undefined> {
  const windows = await windowsAt(pass, ...span);
  const ranGit = windows.filter(({ gitRoots }) => gitRoots.includes(root));
  const possible = ranGit.length > 0 ? ranGit : windows.filter(({ areas }) => areas.some((a) => isWithin(root, a)));
  return possible.find(({ by }) => by.key === pass.me.key)?.by ?? soleAuthor(ranGit);
}

async function describe(pass: Pass, moves: (Move & { by?: Author })[], head: string): Promise<string | undefined> {
  const branch = /^ref: refs\/heads\/(.+)/.exec(head)?.[1];
  const [first, last] = [moves[0]!, moves.at(-1)!];
  const left = moves.find(({ leftBranch }) => leftBranch)?.leftBranch;
  const isSwitch = left !== undefined && left !== branch;
  if (!isSwitch && first.from === last.to) return undefined;
  const members = await pass.herd.members(pass.draft);
  const names = [...new Set(moves.map(({ by }) => by ? shownName(nameOf(by, members)) : "somebody"))];
  const [from, to] = [first.from.slice(0, 7), last.to.slice(0, 7)];
  const what = isSwitch
    ? `switched this worktree from ${shownName(left)} to ${branch ? shownName(branch) : to}`
    : `moved ${branch ? `the branch ${shownName(branch)}` : "HEAD"} from ${from} to ${to} (git ${last.action})`;
  return `${listed(names)} ${what}`;
}
