import { factsEnded, factsStated } from "./facts.ts";
import { pairNotices } from "./failures.ts";
import { entriesOf, type Finding } from "./history.ts";
import { type Night, Tally } from "./night.ts";
import type { HookRun } from "./night_history.ts";

/** Finds an event that left two marks or none: in `muxbus history`, in an agent's news, or among the notifications. */
export function checkEvents(night: Night): Finding {
  const tally = new Tally(["events that the history lists"]);
  const { report } = entriesOf(night.history, "morning").at(-1) ?? {};
  const listed = Map.groupBy(report?.entries ?? [], ({ id, kind }) => `${id} ${kind}`);
  const events = Map.groupBy(night.hooks, (hook) => {
    const kind = kindListedFor(night, hook);
    return kind && `${hook.agent} ${kind}`;
  });
  for (const [what, hooks] of events) {
    if (what === undefined) continue;
    const certain = hooks.filter((hook) => !night.doubtAbout(hook) && hook.start >= (report?.from ?? 0)).length;
    const count = listed.get(what)?.length ?? 0;
    tally.judged["events that the history lists"] += certain;
    // Denials that repeat are listed once.
    const fewest = report && !what.endsWith("collided") ? certain : 0;
    if (count > hooks.length || count < fewest) {
      tally.fault(`"${what}" is listed ${count} times, and happened ${certain} to ${hooks.length} times`);
    }
  }
  const told = new Set<string>();
  for (const hook of night.hooks) {
    // A primer states every standing fact again.
    const stated = hook.event === "SessionStart" ? [] : factsStated(hook).map((seq) => `fact #${seq}`);
    for (const news of [...stated, ...factsEnded(hook).map((seq) => `the end of fact #${seq}`)]) {
      if (told.has(`${hook.session} ${news}`)) tally.fault(`${hook.agent} was told ${news} again by ${hook.id}`);
      told.add(`${hook.session} ${news}`);
    }
  }
  for (const { kind, agent, at } of pairNotices(night).spare) {
    tally.fault(`the notification of a ${kind} of ${agent || "tmux"} at ${at} is one too many`);
  }
  return tally;
}

/** The kind of entry that a hook adds to `muxbus history`, or may have added if its reply was not seen. */
function kindListedFor(night: Night, hook: HookRun): string | undefined {
  if (hook.event === "StopFailure") return "failed";
  // Context on Stop continues the turn.
  if (hook.event === "Stop") return hook.context ? undefined : "finished";
  const isDenial = hook.event === "PreToolUse" && (night.doubtAbout(hook) || night.calls.get(hook.call!)?.denial);
  return isDenial ? "collided" : undefined;
}
