import type { Env } from "../../platform/env.ts";
import { BusError } from "../../platform/errors.ts";
import type { Reader } from "../../store/table.ts";
import { type Agent, beginsWithPrompt, isInTurn, promptDigest, withFormerIds } from "../registry/agent.ts";
import type { FailureKind } from "../registry/failure.ts";
import { findAgent, unknownAgent } from "../registry/records.ts";
import type { Registry } from "../registry/registry.ts";
import { stillRuns } from "../status/crash.ts";
import { hasExited } from "../status/liveness.ts";
import { asFinished, type FinishedTurn, type Outcome, turnsOf } from "./finished_turns.ts";
import { MAX_ANSWER, readText } from "./texts.ts";

/** Which turn of an agent is wanted: its last finished one, or the one for a prompt that was sent after `since`. */
export interface ResultRequest {
  id: string;
  /** A journal position. */
  since?: number;
  prompt?: string;
}

/** How a turn ended and what it answered, as the socket and `--json` show it. */
export interface TurnResult {
  id: string;
  outcome: Outcome;
  failure: FailureKind | null;
  /** What the agent said of its failure. */
  cause: string | null;
  /** When its usage limit lifts, in epoch seconds. */
  resets_at: number | null;
  /** The start of the prompt that it answers. */
  prompt: string | null;
  /** Null if the turn gave none. */
  text: string | null;
  /** The size of the whole answer, of which `text` is only the start if it is `truncated`. */
  bytes: number;
  truncated: boolean;
  /** Epoch seconds. */
  finished: number;
  session: string | null;
  /** A later turn is under way, or the agent has started anew and has finished none since. */
  outdated: boolean;
}

/** The result of a finished turn. Throws `not_found` for an unknown agent, and `no_answer` if there is no such turn. */
export function findResult({ store, policy, env }: Registry, request: ResultRequest): Promise<TurnResult> {
  const { id } = request;
  return store.read(async (reader) => {
    const agent = await findAgent(reader, id, policy);
    const turns = await turnsOf(reader, withFormerIds(id, agent));
    const cutShort = agent ? stuckTurn(reader, agent, turns.at(-1), env) : [];
    const turn = chooseTurn([...turns, ...cutShort], request);
    if (!turn) throw agent ? noAnswer(agent) : unknownAgent(id);
    return { id, ...await resultOf(reader, turn), outdated: cutShort.length === 0 && isOutdated(turn, agent) };
  });
}

function chooseTurn(turns: FinishedTurn[], { since = 0, prompt }: ResultRequest): FinishedTurn | undefined {
  const later = turns.filter(({ position }) => position > since);
  if (prompt === undefined) return later.at(-1);
  const having = (fits: (digest: string) => boolean): FinishedTurn[] =>
    later.filter(({ prompts }) => prompts.some(({ position, digest }) => position > since && fits(digest)));
  const [own] = [
    ...having((digest) => digest === promptDigest(prompt)),
    ...having((digest) => beginsWithPrompt(digest, prompt)),
  ];
  // A program may fold a prompt into its running turn, or reword it, and announce no prompt like this one. If it has
  // begun several turns since, any of them may be another sender's.
  return own ?? (having(() => true).length > 1 ? undefined : later.at(-1));
}

/**
 * The open turn, if a limit holds it up or its program has died, or the turn that a failed agent never got to. The turn
 * before must not pass for the last one, least of all if an earlier agent of the same name finished it.
 */
function stuckTurn(reader: Reader, agent: Agent, last: FinishedTurn | undefined, env: Env): FinishedTurn[] {
  const hasFailedFirst = agent.failure && last && isOfEarlierAgent(last, agent);
  const open = agent.memory?.openTurn ?? (hasFailedFirst ? { prompts: [], texts: [] } : undefined);
  const isStuck = open && (agent.failure || (hasExited(agent, env) && !stillRuns(agent, env)));
  return isStuck ? [asFinished(reader, agent, open, agent.stopped ? "interrupted" : "crash")] : [];
}

function isOutdated(turn: FinishedTurn, agent: Agent | undefined): boolean {
  return agent !== undefined && ((isInTurn(agent.state) && !agent.dead) || isOfEarlierAgent(turn, agent));
}

function isOfEarlierAgent({ position, session }: FinishedTurn, agent: Agent): boolean {
  return agent.registered > position && agent.session !== session;
}

async function resultOf(reader: Reader, turn: FinishedTurn): Promise<Omit<TurnResult, "id" | "outdated">> {
  const { outcome, texts, resetsAt } = turn;
  const parts = await Promise.all(texts.map((text) => readText(reader, text)));
  if (parts.includes(undefined)) throw new BusError("no_answer", `the answer of ${turn.id} has just been pruned`);
  return {
    outcome,
    failure: outcome === "answered" || outcome === "interrupted" ? null : outcome,
    cause: turn.cause ?? null,
    resets_at: resetsAt === undefined ? null : resetsAt / 1000,
    prompt: turn.prompts[0]?.digest ?? null,
    text: parts.length > 0 ? parts.join("\n\n") : null,
    bytes: texts.reduce((sum, { bytes }) => sum + bytes + 2, texts.length > 0 ? -2 : 0),
    truncated: texts.some(({ bytes }) => bytes > MAX_ANSWER),
    finished: turn.at / 1000,
    session: turn.session,
  };
}

/** The refusal for an agent that has finished no turn whose answer could be given. */
export function noAnswer({ id, state, hooked }: Pick<Agent, "id" | "state" | "hooked">): BusError {
  if (!hooked && state !== "unknown") {
    return new BusError("no_answer", `${id} has no answer on record, since no hook has reported for it`, {
      hint: `read its pane with \`muxbus peek --id ${id}\`; \`muxbus setup\` installs the hooks`,
    });
  }
  return new BusError("no_answer", `${id} has finished no turn, and is ${state}`, {
    hint: isInTurn(state) ? `wait with \`muxbus wait --id ${id} --state done,blocked,idle\`` : undefined,
  });
}
