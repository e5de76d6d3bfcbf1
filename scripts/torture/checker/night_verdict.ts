import { checkDenials } from "./denials.ts";
import { checkEdits } from "./edits.ts";
import { checkEvents } from "./events.ts";
import { checkFacts } from "./facts.ts";
import { checkFailures } from "./failures.ts";
import { entriesOf, type Entry, type Finding } from "./history.ts";
import { checkKeys } from "./keys.ts";
import { Night, Tally } from "./night.ts";
import { CHECKS, judge, STALLED, type Verdict } from "./verdict.ts";
import { checkWords } from "./words.ts";

// How the herd's commands may rightly fail, by their verbs.
const REFUSALS: Record<string, RegExp> = {
  claim: /is held by|overlaps/,
  release: /is not held by/,
  retract: /no fact|no longer stands/,
  send: /typed nothing|was typed/,
  approve: /./,
};

/** Runs the checks of a torture run and those of a night on a history. */
export function judgeNight(history: Entry[]): Verdict {
  const night = new Night(history);
  const verdict = judge(history, {
    ...entriesOf(history, "herd only").length === 0 && CHECKS,
    "lost edit": () => checkEdits(night),
    "needless denial": () => checkDenials(night),
    "stray keystroke": () => checkKeys(night),
    "lost or doubled word to the herd": () => checkWords(night),
    "ended fact not told": () => checkFacts(night),
    "failure not notified": () => checkFailures(night),
    "event applied twice or never": () => checkEvents(night),
    "unexpected error in the herd": () => checkErrors(night),
  });
  const killed = entriesOf(history, "harm").filter(({ how }) => how !== "suspend");
  const operations = verdict.operations + night.hooks.length + night.errands.length;
  return { ...verdict, operations, kills: verdict.kills + killed.length };
}

function checkErrors(night: Night): Finding {
  const tally = new Tally(["kills of the daemon", "stops of the daemon"]);
  for (const type of ["kill", "stop"] as const) {
    tally.judged[`${type}s of the daemon`] = entriesOf(night.history, type).filter(({ victim }) =>
      victim === "daemon"
    ).length;
  }
  const harms = entriesOf(night.history, "harm");
  const wasHarmed = (agent: string, start: number, end: number): boolean =>
    harms.some(({ agents, at }) => agents.includes(agent) && at >= start - 1000 && at <= end);
  for (const { id, agent, event, start, end, error } of night.hooks) {
    if (error !== undefined && !wasHarmed(agent, start, end!)) tally.fault(`${id} (${event}) failed: ${error}`);
  }
  for (const { agent, args, start, end, code, stderr = "" } of night.errands) {
    const refusal = REFUSALS[args[0] === "thread" ? args[1]! : args[0]!];
    if (!code || refusal?.test(stderr) || STALLED.test(stderr) || wasHarmed(agent, start, end!)) continue;
    tally.fault(`muxbus ${args.join(" ")} exited ${code} for ${agent}: ${stderr.trim()}`);
  }
  return tally;
}
