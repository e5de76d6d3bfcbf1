import { entriesOf, type Finding } from "./history.ts";
import { type Night, Tally, ttlOf } from "./night.ts";
import type { HookRun } from "./night_history.ts";

/** A fact ended between `from` and `at`. An expiry is by nobody. */
interface Ending {
  from: number;
  at: number;
  by?: string;
}

/** The numbers of the facts that a hook stated. */
export function factsStated({ context = "" }: HookRun): number[] {
  return numbersIn(context, /\bfact \w+ #(\d+) from /g);
}

/** The numbers of the facts of which a hook said that they no longer stand. */
export function factsEnded({ context = "" }: HookRun): number[] {
  const list = /These no longer stand .*/.exec(context)?.[0] ?? "";
  return [...numbersIn(context, /#(\d+) no longer stands/g), ...numbersIn(list, /#(\d+)/g)];
}

/** Finds an agent that knew a fact, and had not heard of its end by the first hook that was bound to tell it. */
export function checkFacts(night: Night): Finding {
  const tally = new Tally(["ended facts that an agent knew"]);
  const errands = night.threadErrands("event", "retract");
  const starts = entriesOf(night.history, "start");
  const endings = new Map<number, Ending>();
  const written: { session: string; seq: number; at: number }[] = [];
  for (const errand of errands.filter(({ code }) => code === 0)) {
    const { agent, start, end: at = 0, stdout } = errand;
    const { Seq: seq, Key, Replaces, Retracts } = JSON.parse(stdout!);
    const ended: number | undefined = Replaces ?? Retracts;
    if (ended !== undefined) endings.set(ended, { from: start, at, by: agent });
    if (!Key) continue;
    if (!endings.has(seq)) endings.set(seq, { from: start, at: at + ttlOf(errand) });
    written.push({ session: starts.findLast((each) => each.agent === agent && each.at <= start)!.session, seq, at });
  }
  for (const [session, hooks] of Map.groupBy(night.hooks, (hook) => hook.session)) {
    const { agent } = hooks[0]!;
    const told = hooks.flatMap((hook) => factsStated(hook).map((seq) => ({ seq, at: hook.end! })));
    const known = Map.groupBy([...written.filter((each) => each.session === session), ...told], ({ seq }) => seq);
    const heard = new Map(hooks.toReversed().flatMap((hook) => factsEnded(hook).map((seq) => [seq, hook.start])));
    const bound = hooks.filter((hook) => night.broughtAll(hook, /more ending/));
    const unanswered = errands.filter((errand) => errand.agent === agent && errand.end === undefined);
    for (const [seq, times] of known) {
      const [ending, since] = [endings.get(seq), Math.min(...times.map(({ at }) => at))];
      const due = ending?.by !== agent && ending && bound.find(({ start }) => start >= since && start > ending.at);
      if (!due) continue;
      const wasHeard = (heard.get(seq) ?? Infinity) <= due.start;
      // It may have ended the fact itself, by a command whose answer it did not live to see.
      if (!wasHeard && !ending.by && unanswered.some(({ start }) => start >= since && start < ending.at)) continue;
      tally.judged["ended facts that an agent knew"]++;
      if (wasHeard) continue;
      const detail = `${agent} knew fact #${seq}, and ${due.id} did not tell it of the end`;
      tally.fault(detail, night.mayHaveMissed(agent, Math.max(since, ending.from), due.end!));
    }
  }
  return tally;
}

function numbersIn(text: string, pattern: RegExp): number[] {
  return [...text.matchAll(pattern)].map(([, seq]) => Number(seq));
}
