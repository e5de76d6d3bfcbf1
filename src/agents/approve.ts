import { approvalKeys } from "../panes/approval.ts";
import { refusalError } from "../panes/guards.ts";
import { look } from "../panes/sight.ts";
import { pressKeys } from "../panes/typing.ts";
import { SECOND } from "../platform/duration.ts";
import { sleep } from "../platform/timers.ts";
import type { AgentDetail } from "./methods.ts";
import type { Roster } from "./roster.ts";
import { typingTo } from "./send.ts";
import type { Target } from "./target.ts";

const DRAWING_MS = 3 * SECOND;
const LOOK_EVERY_MS = 100;

/** How to answer a menu. */
export interface Approving {
  /** Absent, the first option, provided that it is an approval. */
  option: string | undefined;
  /** Press the key even where no menu is to be seen. */
  force: boolean;
  /** A wait for the next state follows, so the agent counts as answered even if its menu could not be read. */
  wait: boolean;
}

/** Answers the menu in a target's pane. Returns the agent's record from just before the keys. */
export async function approve(
  roster: Roster,
  target: Target,
  { option, force, wait }: Approving,
): Promise<AgentDetail | undefined> {
  if (target.agent?.state === "blocked") await untilDrawn(roster, target, target.agent);
  let before = target.agent;
  let sawMenu = false;
  const result = await pressKeys(target.pane, async (reading) => {
    before = before && (await roster.find(before.id) ?? before);
    sawMenu = reading.menu !== undefined;
    return approvalKeys(reading, option, force);
  }, typingTo(roster, target, force));
  if (result.outcome === "refused") throw refusalError(result, target.id);
  // No agent reports an answered dialog. Its own next report may already be in, and must not be overwritten.
  if (before?.state === "blocked" && (wait || sawMenu)) {
    const report = { id: before.id, state: "working", message: "", if_position: before.position };
    await roster.call("agent.report", report).catch(() => {});
  }
  return before;
}

/** Codex reports a dialog before it draws it, and shows its input box until then. */
async function untilDrawn(roster: Roster, target: Target, { updated }: AgentDetail): Promise<void> {
  const options = typingTo(roster, target, false);
  while (Math.abs(roster.registry.store.now() - updated * SECOND) < DRAWING_MS) {
    const sight = await look(target.pane, options);
    if ("outcome" in sight || sight.reading.menu || sight.reading.draft === undefined) return;
    await sleep(LOOK_EVERY_MS);
  }
}
