import type { Agent } from "./agent.ts";
import type { Member } from "./member.ts";
import type { Step } from "./model.ts";
import { until } from "./until.ts";

/** The step that hands `task` to a subagent. */
export function delegate({ driver }: Agent, task: string, { background = true } = {}): Step {
  return { call: driver.tools.delegate!(task, background) };
}

/** The states that an agent goes through during `work`, however briefly, each run of one state counted once. */
export async function statesDuring({ bus, id }: Member, work: () => Promise<void>): Promise<string[]> {
  const watcher = bus.spawn(["watch"]);
  const mark = async (state: string) => {
    await until(async () => {
      await bus.ok(["report", "--id", "marker", "--state", state]);
      return watcher.stdout.includes(state);
    }, "the watcher to catch up");
  };
  await mark("watch-begins");
  await work();
  await mark("watch-ends");
  watcher.kill();
  const events = watcher.stdout.trim().split("\n").map((line) => JSON.parse(line));
  const states = events.filter((event) => event.id === id).map((event) => event.state);
  return states.filter((state, index) => state !== states[index - 1]);
}
