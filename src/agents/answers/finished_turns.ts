import { DAY } from "../../platform/duration.ts";
import type { Store } from "../../store/store.ts";
import { type Reader, type Table, type Transaction, values } from "../../store/table.ts";
import { type Agent, isInTurn, startsAgain } from "../registry/agent.ts";
import type { FailureKind } from "../registry/failure.ts";
import { journalEnd } from "../registry/journal.ts";
import type { OpenTurn } from "./open_turn.ts";
import { deleteText, sweepTexts } from "./texts.ts";

/** How long an answer is kept. */
export const ANSWERS_LAST_MS: number = 14 * DAY;

const TURNS_KEPT = 5;
const SWEEP_BATCH = 10;

/** How a turn ended. */
export type Outcome = "answered" | "interrupted" | FailureKind;

/** A turn that has ended. It is stored apart from the agent's record, which it outlives. */
export interface FinishedTurn extends Pick<OpenTurn, "prompts" | "texts"> {
  id: string;
  /** The journal position of its end. */
  position: number;
  /** Epoch milliseconds. */
  at: number;
  session: string | null;
  outcome: Outcome;
  /** What the agent said of its failure. */
  cause?: string;
  resetsAt?: number;
}

/** The last few turns of each agent. */
export const FINISHED_TURNS: Table<[id: string, position: number], FinishedTurn> = { name: "finished_turn" };

/** Stores the turn that the next change in the journal ends, if it ends one. Returns the record without that turn. */
export async function closeTurn(tx: Transaction, old: Agent | undefined, agent: Agent): Promise<Agent> {
  const { state, memory, failure } = agent;
  if (!memory?.openTurn || (isInTurn(state) && failure?.kind !== "crash")) return agent;
  const died = old !== undefined && startsAgain(old, agent) && !old.stopped;
  const outcome = state === "done" ? "answered" : died ? "crash" : "interrupted";
  await saveTurn(tx, { ...asFinished(tx, agent, memory.openTurn, outcome), session: old?.session ?? agent.session });
  return { ...agent, memory: { ...memory, openTurn: undefined } };
}

/** An agent's open turn as it is if it ends now: in the agent's failure, or else in `outcome`. */
export function asFinished(reader: Reader, agent: Agent, { prompts, texts }: OpenTurn, outcome: Outcome): FinishedTurn {
  const { id, session, message, failure } = agent;
  return {
    ...{ id, position: journalEnd(reader) + 1, at: reader.now, session, prompts, texts },
    outcome: failure?.kind ?? outcome,
    ...(failure && failure.kind !== "crash" && { cause: message ?? undefined, resetsAt: failure.resetsAt }),
  };
}

/** Stores a turn, and drops the agent's oldest. */
export async function saveTurn(tx: Transaction, turn: FinishedTurn): Promise<void> {
  const earlier = await values(tx, FINISHED_TURNS, { prefix: [turn.id] });
  for (const old of earlier.slice(0, 1 - TURNS_KEPT)) deleteTurn(tx, old);
  tx.set(FINISHED_TURNS, [turn.id, turn.position], turn);
}

/** The turns that ended under any of these ids and have not expired, oldest first. */
export async function turnsOf(reader: Reader, ids: string[]): Promise<FinishedTurn[]> {
  const turns = await Promise.all(ids.map((id) => values(reader, FINISHED_TURNS, { prefix: [id] })));
  return turns.flat().filter(({ at }) => reader.now - at <= ANSWERS_LAST_MS).sort((a, b) => a.position - b.position);
}

/** Deletes the turns that ended before a time, with their answers, and returns how many those are. */
export async function pruneTurns(store: Store, before: number, dryRun: boolean = false): Promise<number> {
  const old = (await store.read((reader) => values(reader, FINISHED_TURNS))).filter(({ at }) => at < before);
  for (let start = 0; !dryRun && start < old.length; start += SWEEP_BATCH) {
    await store.transact((tx) => old.slice(start, start + SWEEP_BATCH).forEach((turn) => deleteTurn(tx, turn)));
  }
  return old.length;
}

/** Frees the space of expired answers. */
export async function sweepAnswers(store: Store): Promise<void> {
  const before = store.now() - ANSWERS_LAST_MS;
  await pruneTurns(store, before);
  while (await store.transact((tx) => sweepTexts(tx, before)));
}

function deleteTurn(tx: Transaction, { id, position, texts }: FinishedTurn): void {
  tx.delete(FINISHED_TURNS, [id, position]);
  for (const text of texts) deleteText(tx, text);
}
