// Some programs take a part of the conversation back when a turn is cut short, and the news in that part goes with it.
// Such news is provisional, and is repeated with the next prompt unless an event has shown that the model keeps it.
//
// | Event                         | Where a prompt is taken back | Where a turn is taken back                     |
// | ----------------------------- | ---------------------------- | ---------------------------------------------- |
// | a prompt                      | its news is provisional      | its news is provisional                        |
// | a tool starts or has run      | all is kept                  | all, its own news too, outlasts only a failure |
// | a dialog, or a cancelled tool | all is kept                  | all is kept if the turn ends here              |
// | a stop that news continues    | all is kept                  | the earlier news outlasts only a failure       |
// | a failure                     | all is kept                  | what does not outlast a failure is repeated    |
// | any other stop                | all is kept                  | all is kept                                    |
import type { ProvisionalNews } from "../../agents/registry/session_memory.ts";
import type { AgentEvent, Harness } from "../../harnesses/harness.ts";
import { BUDGET } from "./briefing.ts";

const MAX_CHARS = 2 * BUDGET;
const HEADING = "muxbus repeats what it said in a turn that was cut short. Skip what you already know.";
const LEFT_OUT = "The oldest of it is left out: see `muxbus thread log --all`.";

/** An event of the agent's own session, and the news that is due at that event. */
export interface NewsStep {
  agentEvent: AgentEvent;
  text: string;
  takesBack: Harness["takesBack"];
  /** The event has the id of the turn that was running before it. */
  sameTurn: boolean;
}

/** What to tell the agent at an event, repeats included, and the news that is provisional afterwards. */
export function withRepeats(
  before: ProvisionalNews[],
  step: NewsStep,
): { text: string; provisional: ProvisionalNews[] | undefined } {
  const isNewTurn = startsTurn(before, step);
  const repeats = isNewTurn ? before.filter(({ outlasts }) => outlasts !== "anything").map(({ text }) => text) : [];
  const provisional = provisionalAfter(isNewTurn ? repeats.map((text) => ({ text })) : before, step);
  return {
    text: [repeats.length > 0 && HEADING, ...repeats, step.text].filter(Boolean).join("\n"),
    provisional: provisional.length > 0 ? newest(provisional) : undefined,
  };
}

function startsTurn(before: ProvisionalNews[], { agentEvent, sameTurn }: NewsStep): boolean {
  if (agentEvent.type !== "prompt" || sameTurn) return false;
  // A program may announce the news that continued its turn as a prompt.
  return !before.some(({ text }) => agentEvent.text.includes(text));
}

function provisionalAfter(before: ProvisionalNews[], { agentEvent, text, takesBack }: NewsStep): ProvisionalNews[] {
  if (!takesBack) return [];
  const added = text ? [{ text }] : [];
  const ofTurn = (news: ProvisionalNews[]): ProvisionalNews[] => takesBack === "turn" ? news : [];
  switch (agentEvent.type) {
    case "start":
    case "end":
      return [];
    case "prompt":
      return [...before, ...added];
    case "blocked":
    case "interrupt":
      return ofTurn(outlasting("anything", before));
    case "tool":
    case "toolDone":
      return ofTurn(outlasting("failure", [...before, ...added]));
    default: {
      const end = agentEvent.type === "stop" ? agentEvent : agentEvent.type === "busy" && agentEvent.finished;
      if (!end) return before;
      if (end.failure) return ofTurn(before.filter(({ outlasts }) => !outlasts));
      return ofTurn(text ? [...outlasting("failure", before), ...added] : []);
    }
  }
}

function outlasting(outlasts: ProvisionalNews["outlasts"], all: ProvisionalNews[]): ProvisionalNews[] {
  return all.map(({ text }) => ({ text, outlasts }));
}

/** The newest news that fits. It is kept in the agent's record, which every hook call writes. */
function newest(all: ProvisionalNews[]): ProvisionalNews[] {
  let room = MAX_CHARS;
  const cut = Math.min(all.findLastIndex(({ text }) => (room -= text.length) < 0) + 1, all.length - 1);
  return cut > 0 ? [{ ...all[cut - 1], text: LEFT_OUT }, ...all.slice(cut)] : all;
}
