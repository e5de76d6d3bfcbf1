import type { SessionMemory } from "../agents/registry/session_memory.ts";
import type { Harness, HookEvent } from "../harnesses/harness.ts";
import { currentPane } from "../panes/pane.ts";
import type { Env } from "../platform/env.ts";
import { ifInTime } from "../platform/timers.ts";

const LOOK_MS = 1000;

/** `event`, or `busy` in place of a stop after which the screen shows that a queued prompt goes on. */
export async function checkStop(event: HookEvent, harness: Harness, env: Env): Promise<HookEvent> {
  const pane = event.moment.type === "stop" && harness.stopsBeforeQueue ? currentPane(env) : undefined;
  if (!pane) return event;
  const { readPaneScreen } = await import("../panes/typing/pane_view.ts");
  const seen = await ifInTime(readPaneScreen(pane, env, harness.readScreen), LOOK_MS);
  return seen?.reading.queued ? { ...event, moment: { type: "busy" } } : event;
}

/**
 * Follows a prompt that was typed in mid-turn. Claude Code announces it at once, under the running turn's id. It reads
 * it after the next tool, or else starts on it after the stop with no event, so that stop only means it is still busy.
 */
export function followQueue(
  { moment, turn }: HookEvent,
  running: SessionMemory["running"],
): { moment: HookEvent["moment"]; running: SessionMemory["running"] } {
  if (turn === undefined) return { moment, running: undefined };
  const sameTurn = running !== undefined && (running.turn ?? turn) === turn;
  const queued = sameTurn && running.queued;
  switch (moment.type) {
    case "prompt":
      // A prompt that the program makes itself is announced as it is read.
      return { moment, running: { turn, queued: moment.typed ? sameTurn : queued } };
    case "toolDone":
      return { moment, running: { turn, queued: false } };
    case "tool":
    case "blocked":
    case "compacted":
      return { moment, running: running && { turn, queued } };
    default:
      return moment.type === "stop" && queued
        ? { moment: { type: "busy" }, running: { queued: false } }
        : { moment, running: undefined };
  }
}
