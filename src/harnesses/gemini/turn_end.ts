// Gemini CLI gives a turn's answer in two forms, and neither is the model's own:
//
// | Where                          | What it holds                                                               |
// | ------------------------------ | --------------------------------------------------------------------------- |
// | AfterAgent's `prompt_response` | every reply of the turn, each followed by most chunks of its stream again   |
// | the transcript's last message  | the last reply alone, without HTML comments and zero-width characters       |
import { failedWith } from "../failures.ts";
import type { Payload, TurnEnd } from "../harness.ts";
import { textAt, valueAt } from "../payload.ts";
import { lastLineMatching } from "../transcript.ts";

const MESSAGE = /^\{"id":"[^"]*","timestamp":"[^"]*","type":"(user|gemini)"/;
const LEFT_OUT = /(<!--[^]*?-->|[\u200b-\u200f\ufeff])/;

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

/** `reply` as it stands in all that was `said`, with what the transcript left out of it and next to it. */
function restored(reply: string, said: string): string {
  // The parts at odd places are those that the transcript leaves out.
  const parts = said.split(LEFT_OUT);
  const kept = parts.filter((_, index) => index % 2 === 0).join("");
  const found = parts.length > 1 ? kept.lastIndexOf(reply) : -1;
  if (found < 0) return reply;
  const start = kept.slice(0, found).trimEnd().length;
  const end = kept.length - kept.slice(found + reply.length).trimStart().length;
  let offset = 0;
  return parts.map((part, index) => {
    if (index % 2 === 1) return offset >= start && offset <= end ? part : "";
    const from = offset;
    offset += part.length;
    return part.slice(Math.max(0, start - from), Math.max(0, end - from));
  }).join("").trim();
}
