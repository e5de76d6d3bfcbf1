import { entriesOf, type Finding } from "./history.ts";
import { type Night, Tally } from "./night.ts";
import type { Errand } from "./night_history.ts";

const MARK = /\bword_\w+/g;

/** Finds a mention or a prompt for a stand-in that arrived twice or at another, or that was owed and never arrived. */
export function checkWords(night: Night): Finding {
  const tally = new Tally(["mentions of the herd by hook", "mentions of the herd by typing"]);
  const { outbox = [] } = entriesOf(night.history, "morning").at(-1) ?? {};
  const arrivals = Map.groupBy([
    ...night.hooks.flatMap(({ agent, context = "" }) =>
      // A primer quotes others' mentions too, as notes.
      (context.match(/ to you: .*/g)?.join().match(MARK) ?? []).map((mark) => ({ agent, mark, by: "hook" as const }))
    ),
    ...entriesOf(night.history, "key").flatMap(({ agent, text }) =>
      (text.match(MARK) ?? []).map((mark) => ({ agent, mark, by: "typing" as const }))
    ),
  ], ({ mark }) => mark);
  for (const errand of [...night.threadErrands("post"), ...night.errands.filter(({ args }) => args[0] === "send")]) {
    const { args, start, end, code, stdout, stderr } = errand;
    const [, agent = "", mark = ""] = /(\w+) (word_\w+)/.exec(args[3]!)!;
    const what = `${mark} for ${agent}`;
    const routes = arrivals.get(mark) ?? [];
    if (routes.length > 1) tally.fault(`${what} is doubled, by ${routes.map(({ by }) => by).join(" and ")}`);
    if (routes.some((route) => route.agent !== agent)) tally.fault(`${what} went to another agent`);
    if (routes[0] && args[0] !== "send") tally.judged[`mentions of the herd by ${routes[0].by}`]++;
    if (routes[0] || code !== 0) continue;
    if (args[0] === "send") tally.fault(`${what} was reported as submitted, and never arrived`);
    else if (stderr!.includes("nobody live")) {
      if (wasUp(night, agent, errand)) tally.fault(`${what} was turned away, though that agent ran`);
    } else {
      const state = outbox.find(({ seq }) => seq === JSON.parse(stdout!).Seq)?.state;
      const takenBy = night.hooksOf(agent).find((hook) => hook.start > end! && night.broughtAll(hook, /more mention/));
      if (state === "queued") tally.fault(`${what} was never delivered, and still waits`);
      else {tally.fault(
          `${what} is lost`,
          state ? "unconfirmed" : night.mayHaveMissed(agent, start, takenBy?.end ?? Infinity),
        );}
    }
  }
  return tally;
}

/** Whether an agent had reported before an errand began, and was not killed until that had ended. */
function wasUp(night: Night, agent: string, { start, end }: Errand): boolean {
  const death = entriesOf(night.history, "harm")
    .findLast(({ how, agents, at }) => how !== "suspend" && agents.includes(agent) && at <= end!);
  const life = entriesOf(night.history, "start").find((each) => each.agent === agent && each.at > (death?.at ?? 0));
  return life !== undefined &&
    night.hooksOf(agent).some((hook) => hook.start >= life.at && !night.doubtAbout(hook) && hook.end! < start);
}
