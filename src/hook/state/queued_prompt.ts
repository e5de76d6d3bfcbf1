import type { SessionMemory } from "../../agents/registry/session_memory.ts";
import type { Harness, HookEvent } from "../../harnesses/harness.ts";
import { currentPane } from "../../panes/current_pane.ts";
import { readPaneScreen } from "../../panes/read_screen.ts";
import { ifInTime, unlessAborted } from "../../platform/timers.ts";
import type { HookCall } from "../call.ts";
import { completedEvent } from "./completed_event.ts";

const SCREEN_MS = 1000;

/** The call's completed event, or `busy` in place of a stop after which the screen shows that a queued prompt goes on. */
export async function checkStop(call: HookCall): Promise<HookEvent> {
  const { harness, caller: { env, signal } } = call;
  const event = await completedEvent(call);
  const { agentEvent } = event;
  const pane = harness.stopsBeforeQueue && agentEvent.type === "stop" && !event.subagent ? currentPane(env) : undefined;
  if (!pane || agentEvent.type !== "stop") return event;
  const seen = await ifInTime(unlessAborted(readPaneScreen(pane, env, harness.readScreen), signal), SCREEN_MS);
  return seen?.reading.queued ? { ...event, agentEvent: { type: "busy", finished: agentEvent } } : event;
}

/**
 * Follows a prompt that was typed in mid-turn, for a harness that `announcesQueuedPrompts`. The agent reads that prompt
 * after its next tool, or else starts on it after the stop with no event, and then that stop only means it is still busy.
 */
export function followQueue(
  { agentEvent, turn }: HookEvent,
  harness: Harness,
  running: SessionMemory["running"],
): { agentEvent: HookEvent["agentEvent"]; running: SessionMemory["running"] } {
  if (!harness.announcesQueuedPrompts || turn === undefined) return { agentEvent, running: undefined };
  // A turn that a queued prompt began has no id until its first event.
  const wasRunning = running !== undefined && (running.turn ?? turn) === turn;
  const queued = wasRunning && running.queued;
  switch (agentEvent.type) {
    case "prompt":
      // A prompt that the program makes itself is announced as it is read.
      return { agentEvent, running: { turn, queued: agentEvent.typed ? wasRunning : queued } };
    case "toolDone":
      return { agentEvent, running: { turn, queued: false } };
    case "tool":
    case "blocked":
    case "compacted":
      return { agentEvent, running: running && { turn, queued } };
    default:
      return agentEvent.type === "stop" && queued
        ? { agentEvent: { type: "busy", finished: agentEvent }, running: { queued: false } }
        : { agentEvent, running: undefined };
  }
}
