// A denial needs a reason that held at some time while its hook ran.
//
// | The call | Is rightly denied if another agent may have claimed a file of it, or                  |
// | -------- | ------------------------------------------------------------------------------------- |
// | edit     | never else                                                                            |
// | replace  | another has changed the file since this agent last read or replaced it                |
// | discard  | another has changed one of its files since that file was last the same as in HEAD     |
// | sweep    | the same, and that other may be in mid-turn                                           |
// | another  | never, not even for a claim                                                           |
import { FileClaims } from "./file_claims.ts";
import { entriesOf, type Finding } from "./history.ts";
import { type Night, Tally } from "./night.ts";
import type { Call } from "./night_history.ts";

/** A change to a file, which came about between `from` and `at`. */
interface Change {
  agent: string;
  file: string;
  from: number;
  at: number;
  /** When git next showed the file to be the same as in HEAD. */
  cleanAt: number;
}

/** Finds a denial that protected nobody's work and nobody's claim. */
export function checkDenials(night: Night): Finding {
  const tally = new Tally(["denials of a write", "denials of git"]);
  const [claims, changes] = [new FileClaims(night), changesIn(night)];
  const lastSeen = new Map<string, number>();
  for (const call of night.calls.values()) {
    const { id, agent, action, file, command, start, end, denial } = call;
    const sight = `${agent} ${file}`;
    if (denial === undefined) {
      const after = night.hookAt(id, "PostToolUse");
      if ((action === "read" || action === "replace") && after && !night.doubtAbout(after)) lastSeen.set(sight, start);
      continue;
    }
    tally.judged[command.startsWith("git") ? "denials of git" : "denials of a write"]++;
    const isAtStake = (change: Change): boolean => {
      if (change.agent === agent || change.file !== (file ?? change.file) || change.from > end) return false;
      if (action === "replace") return change.at >= (lastSeen.get(sight) ?? 0);
      return change.cleanAt >= start &&
        (action === "discard" || (action === "sweep" && !rested(night, change.agent, call)));
    };
    const isRight = action !== "read" && action !== "other" && (claims.mayBlock(call) || changes.some(isAtStake));
    if (isRight) continue;
    const life = entriesOf(night.history, "start").findLast((each) => each.agent === agent && each.at <= start);
    const limit = life && claims.mayBlockFromBefore(call, life.at) ? "formerLife" : undefined;
    tally.fault(`${id} (${command}) was denied with nothing at stake: ${denial}`, limit);
  }
  return tally;
}

function changesIn(night: Night): Change[] {
  const all: Change[] = [];
  let open: Change[] = [];
  for (const { agent, call, at, changes, dirty } of entriesOf(night.history, "effect")) {
    const made = changes.map(({ file }) => ({ agent, file, from: night.calls.get(call)!.end, at, cleanAt: Infinity }));
    all.push(...made);
    open.push(...made);
    if (!dirty) continue;
    for (const change of open) if (!dirty.includes(change.file)) change.cleanAt = at;
    open = open.filter(({ cleanAt }) => cleanAt === Infinity);
  }
  return all;
}

/** Whether an agent had ended its turn before a call was judged, and began no other meanwhile. */
function rested(night: Night, agent: string, { start, end }: Call): boolean {
  const last = night.hooksOf(agent).findLast((hook) => hook.start <= end);
  const hasStopped = last?.event.startsWith("Stop") && !night.doubtAbout(last) && !last.context && last.end! < start;
  // Whoever types a prompt may report the turn before the agent's own hook does.
  return Boolean(hasStopped) &&
    !entriesOf(night.history, "key").some((key) =>
      key.agent === agent && key.at > last!.start - 15_000 && key.at <= end
    );
}
