import type { SessionMemory } from "../../agents/registry/session_memory.ts";
import type { Harness, HookEvent } from "../../harnesses/harness.ts";
import { currentPane } from "../../panes/pane.ts";
import type { Env } from "../../platform/env.ts";
import { ifInTime } from "../../platform/timers.ts";

const LOOK_MS = 1000;

/** `event`, or `busy` in place of a stop after which the screen shows that a queued prompt goes on. */
export async function checkStop(event: HookEvent, harness: Harness, env: Env): Promise<HookEvent> {
  const pane = event.agentEvent.type === "stop" && harness.stopsBeforeQueue ? currentPane(env) : undefined;
  if (!pane) return event;
  const { readPaneScreen } = await import("../../panes/typing/pane_view.ts");
  const seen = await ifInTime(readPaneScreen(pane, env, harness.readScreen), LOOK_MS);
  return seen?.reading.queued ? { ...event, agentEvent: { type: "busy" } } : event;
}

/**
 * Follows a prompt that was typed in mid-turn. Claude Code announces it at once, under the running turn's id. It reads
 * it after the next tool, or else starts on it after the stop with no event, so that stop only means it is still busy.
 */
export function followQueue(
  { agentEvent, turn }: HookEvent,
  running: SessionMemory["running"],
): { agentEvent: HookEvent["agentEvent"]; running: SessionMemory["running"] } {
  if (turn === undefined) return { agentEvent, running: undefined };
  const sameTurn = running !== undefined && (running.turn ?? turn) === turn;
  const queued = sameTurn && running.queued;
  switch (agentEvent.type) {
    case "prompt":
      // A prompt that the program makes itself is announced as it is read.
      return { agentEvent, running: { turn, queued: agentEvent.typed ? sameTurn : queued } };
    case "toolDone":
      return { agentEvent, running: { turn, queued: false } };
    case "tool":
    case "blocked":
    case "compacted":
      return { agentEvent, running: running && { turn, queued } };
    default:
      return agentEvent.type === "stop" && queued
        ? { agentEvent: { type: "busy" }, running: { queued: false } }
        : { agentEvent, running: undefined };
  }
}
