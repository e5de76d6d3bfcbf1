// A multiplexer that detects agents reads each screen a few times a second, and a turn can begin and end in between. So a
// sender records the start of a turn itself, and the mirror ends a turn that the multiplexer never saw.
import type { Snapshot } from "../../panes/multiplexer.ts";
import { type PaneView, readPane } from "../../panes/typing/pane_view.ts";
import { SECOND } from "../../platform/duration.ts";
import type { Env } from "../../platform/env.ts";
import { type Agent, positionOf } from "../registry/agent.ts";
import { isAtRest, isMirrored } from "./rules.ts";

// The multiplexer gets this long to notice a turn.
const NOTICE_MS = 5 * SECOND;

/** The journal positions of those `working` reports that both the multiplexer and the screen show to be over. */
export async function findMissedTurns(
  { panes }: Snapshot,
  agents: Agent[],
  { env, now }: { env: Env; now: number },
): Promise<Set<number>> {
  const resting = new Set(panes.filter(({ agent }) => isAtRest(agent?.status)).map(({ ref }) => ref.instance));
  const suspects = agents.filter((agent) =>
    isMirrored(agent) && agent.state === "working" && now - agent.updated >= NOTICE_MS &&
    resting.has(agent.place!.instance)
  );
  const over = await Promise.all(suspects.map(async (agent) => {
    // The status is also `idle` for a busy screen that the multiplexer does not know.
    const paneView = await readPane(agent.place!, { env, readAgent: () => agent });
    return "reading" in paneView && showsRest(paneView) ? [positionOf(agent)] : [];
  }));
  return new Set(over.flat());
}

/** A blank screen does not tell whether a turn runs, nor does a known coding agent's that lacks its input box. */
function showsRest({ keyboard: { harness, obstacle }, reading: { busy, menu, draft }, text }: PaneView): boolean {
  return !obstacle && !busy && !menu && (harness ? draft !== undefined : text.trim() !== "");
}
