// Which prompts an answer is for. A turn is stored once its agent is at rest, or goes on to a queued prompt.
//
// | Event                            | The open turn                                                     |
// | -------------------------------- | ----------------------------------------------------------------- |
// | a prompt                         | gains it, as queued if an earlier one is still unanswered         |
// | a tool has run                   | has nothing queued any more: the agent reads it with the result   |
// | a stop                           | gets its text, in place of one that no mention or prompt followed |
// | an answer before a queued prompt | is stored, and the queued prompts open the next                   |
import { type FinishedTurn, saveTurn } from "../../agents/answers/finished_turns.ts";
import type { GivenPrompt, OpenTurn } from "../../agents/answers/open_turn.ts";
import { deleteText, saveText, type StagedText } from "../../agents/answers/texts.ts";
import { type Agent, promptDigest } from "../../agents/registry/agent.ts";
import { journalEnd } from "../../agents/registry/journal.ts";
import type { AgentEvent } from "../../harnesses/harness.ts";
import type { Transaction } from "../../store/table.ts";
import type { Transition } from "./transition.ts";

const MAX_PROMPTS = 16;
const MAX_TEXTS = 2;

/** An event of the agent's own session, and what has been made of it. */
export interface TurnStep {
  agentEvent: AgentEvent;
  change: Transition | undefined;
  /** The text that the event carries. */
  answer: StagedText | undefined;
  /** A mention makes the turn go on after this stop. */
  continues: boolean;
  /** A prompt may be announced while the turn before it runs. Otherwise that turn was cut short with no event. */
  mayQueue: boolean;
}

/** The agent's open turn after an event. It stores the event's answer. */
export async function followTurn(
  tx: Transaction,
  agent: Agent | undefined,
  { agentEvent, change, answer, continues, mayQueue }: TurnStep,
): Promise<OpenTurn | undefined> {
  const known = agent?.memory?.openTurn;
  const open = known ?? { prompts: [], texts: [] };
  const position = journalEnd(tx) + 1;
  const store = (end: Omit<FinishedTurn, "id" | "session" | "position" | "at">): Promise<void> =>
    saveTurn(tx, { id: agent!.id, session: agent!.session, position, at: tx.now, ...end });
  if (change?.prompt !== undefined) {
    // With a text, the earlier prompts have had their stop, and only subagents keep the turn open.
    const queued = open.prompts.length > 0 && open.texts.length === 0;
    const prompt = { position, digest: promptDigest(change.prompt) };
    const prompts = [...open.prompts, { ...prompt, queued }].slice(-MAX_PROMPTS);
    if (!queued || mayQueue) return { ...open, prompts, extended: open.texts.length > 0 };
    await store({ outcome: "interrupted", prompts: open.prompts, texts: [] });
    return { prompts: [prompt], texts: [] };
  }
  if (agentEvent.type === "tool") return open;
  if (agentEvent.type === "toolDone") return known && { ...known, prompts: known.prompts.map(asRead) };
  if (agentEvent.type === "stop" && change && (known || answer || agentEvent.failure)) {
    return { ...withAnswer(tx, open, answer), extended: continues };
  }
  if (agentEvent.type !== "busy" || !agentEvent.finished || !agent) return known;
  const { failure, message } = agentEvent.finished;
  const waiting = open.prompts.filter(({ queued }) => queued);
  // What follows is a subagent's result, which belongs to this turn.
  if (waiting.length === 0 && mayQueue) return withAnswer(tx, open, answer);
  await store({
    outcome: failure?.kind ?? "answered",
    ...(failure && { cause: promptDigest(message), resetsAt: failure.resetsAt }),
    prompts: open.prompts.filter((prompt) => !waiting.includes(prompt)),
    texts: withAnswer(tx, open, answer).texts,
  });
  return { prompts: waiting.map(asRead), texts: [] };
}

function asRead({ position, digest }: GivenPrompt): GivenPrompt {
  return { position, digest };
}

function withAnswer(tx: Transaction, open: OpenTurn, answer: StagedText | undefined): OpenTurn {
  if (!answer) return open;
  const kept = open.extended ? open.texts.slice(0, MAX_TEXTS - 1) : [];
  for (const replaced of open.texts.slice(kept.length)) deleteText(tx, replaced);
  return { ...open, texts: [...kept, saveText(tx, answer)] };
}
