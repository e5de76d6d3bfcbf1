import type { SessionMemory } from "../agents/session_memory.ts";
import type { HookEvent } from "../harnesses/harness.ts";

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
