// Gemini CLI gives a turn's answer in two forms, and neither is the model's own:
//
// | Where                          | What it holds                                                               |
// | ------------------------------ | --------------------------------------------------------------------------- |
// | AfterAgent's `prompt_response` | all that was said in the turn, with a space after every chunk of the stream |
// | the transcript's last message  | the last reply alone, without HTML comments and zero-width characters       |
import { failedWith } from "../failures.ts";
import type { Payload, TurnEnd } from "../harness.ts";
import { textAt, valueAt } from "../payload.ts";
import { lastLineMatching } from "../transcript.ts";

const MESSAGE = /^\{"id":"[^"]*","timestamp":"[^"]*","type":"(user|gemini)"/;
// A chunk may end inside the marks of a comment. A space that it leaves in the comment's text cannot be told.
const LEFT_OUT = /(< ?! ?- ?-[^]*?- ?- ?>|[\u200b-\u200f\ufeff])/;

/** How the turn ended that `AfterAgent` tells of. It reads the transcript. */
export function turnEndOf(payload: Payload): TurnEnd {
  const said = textAt(payload, "prompt_response") ?? "";
  const last = lastMessage(textAt(payload, "transcript_path"));
  const calls = valueAt(last, "toolCalls");
  // A request that fails after a tool has run leaves only what was said before that tool.
  const unanswered = textAt(last, "type") === "user" || (Array.isArray(calls) && calls.length > 0);
  if (said === "[no response text]" || unanswered) return failedWith("the turn ended with no reply");
  const reply = textAt(last, "content");
  return { message: "", answer: reply === undefined ? said.trim() : restored(reply, said) };
}

function lastMessage(transcript: string | undefined): unknown {
  try {
    return transcript && JSON.parse(lastLineMatching(transcript, MESSAGE) ?? "null");
  } catch {
    return undefined;
  }
}

/** `reply` with what the transcript left out of it, found by matching it from its end against all that was `said`. */
function restored(reply: string, said: string): string {
  const parts = said.split(LEFT_OUT);
  if (parts.length === 1) return reply;
  const result: string[] = [];
  let left = reply.length;
  for (let index = parts.length - 1; index >= 0; index--) {
    const part = parts[index]!;
    if (index % 2 === 1) result.push(part.replace(/^< ?! ?- ?-/, "<!--").replace(/- ?- ?>$/, "-->"));
    for (let at = part.length - 1; index % 2 === 0 && at >= 0; at--) {
      const char = part[at]!;
      if (char === reply[left - 1]) result.push(reply[--left]!);
      else if (char === " ") continue;
      // The transcript also trims the reply.
      else if (/\s/.test(char) && (left === 0 || left === reply.length)) result.push(char);
      else return left === 0 ? result.reverse().join("").trim() : reply;
    }
  }
  return left === 0 ? result.reverse().join("").trim() : reply;
}
