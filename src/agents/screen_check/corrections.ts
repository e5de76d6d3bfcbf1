// Some changes of state fire no hook. The true state then follows from the record and from what the screen shows.
//
// | On record                  | A dialog  | A running turn | The input box at rest                       |
// | -------------------------- | --------- | -------------- | ------------------------------------------- |
// | unknown, just started      | blocked   |                | idle, for a program that reports no start   |
// | blocked before it started  |           | unknown        | idle                                        |
// | working or blocked         | blocked   | working        | working while a subagent is, else its end   |
// | done, a moment ago         | blocked   | working        |                                             |
//
// A running turn may also show a retry, and a dialog a usage limit. Those change the message and the failure.
import { failedWith, retryStatus, WAITS_FOR_LIMIT } from "../../harnesses/failures.ts";
import type { Harness } from "../../harnesses/harness.ts";
import { findHarness } from "../../harnesses/harnesses.ts";
import type { Menu, ScreenReading } from "../../harnesses/screen.ts";
import { awaitingAnswer } from "../../harnesses/wants.ts";
import { SECOND } from "../../platform/duration.ts";
import { type Agent, isInTurn, promptDigest } from "../registry/agent.ts";
import type { ReportedFailure } from "../registry/failure.ts";
import type { SessionMemory } from "../registry/session_memory.ts";
import { endingAfter, isAtWork, onlyWaits, outstanding, type Subagent, waitingFor } from "../registry/subagents.ts";

// A dialog at start may come after the input box has been drawn.
const START_TAKES_MS = 15 * SECOND;
// How long a new agent of no known kind is watched for one.
const UNKNOWN_KIND_MS = 60 * SECOND;
// How long after a stop the screen may still show that the turn goes on.
const RECHECK_DONE_MS = 5 * SECOND;

/** The true state of an agent, and what its hooks must remember with it. */
export interface Correction {
  state: string;
  message?: string;
  failure?: ReportedFailure | null;
  blockedAtStart?: boolean;
  remember?: Partial<SessionMemory>;
}

/** Whether an agent's state may be wrong, or may change, with no event to say so. */
export function needsScreenCheck(agent: Agent, now: number): boolean {
  if (isStarting(agent, now)) {
    // A program that was started through a shell line has no kind on record until its pane's processes show one.
    return agent.agent ? findHarness(agent.agent) !== undefined : now - agent.updated < UNKNOWN_KIND_MS;
  }
  return Boolean(agent.hooked) &&
    (isInTurn(agent.state) || (agent.state === "done" && now - agent.updated < RECHECK_DONE_MS));
}

/** The state that a screen shows, if the agent's record says otherwise. It may read its log, and those of subagents. */
export function correctionFor(
  agent: Agent,
  reading: ScreenReading,
  now: number = agent.updated,
): Correction | undefined {
  const harness = findHarness(agent.agent ?? "");
  if (isStarting(agent, now)) return harness && atStart(agent, reading, harness);
  const { menu, busy } = reading;
  if (!menu && !busy) return isInTurn(agent.state) ? atRest(agent, reading, harness) : undefined;
  if (!menu && agent.state === "working") return inRetry(agent, reading, harness, now);
  const seen = menu ? atDialog(agent, menu, now) : { state: "working", message: agent.memory?.task ?? "" };
  if (seen.state === agent.state) return undefined;
  // Another hook can make a turn go on after its stop, and a plan can be put to the person then.
  const ending = { state: agent.state, message: agent.message ?? "", failure: agent.failure, at: agent.updated };
  return isInTurn(agent.state) ? seen : { ...seen, remember: { ending } };
}

/** The state of a blocked agent once its dialog is answered. No turn runs behind a dialog at start. */
export function stateAfterAnswer({ blockedAtStart }: Pick<Agent, "blockedAtStart">): string {
  return blockedAtStart ? "unknown" : "working";
}

function isStarting(agent: Agent, now: number): boolean {
  const { state, blockedAtStart, hooked, updated } = agent;
  if (state !== "idle") return state === "unknown" || blockedAtStart === true;
  const byScreen = !hooked && findHarness(agent.agent ?? "")?.readyWhen === "drawn" && hasBeen(agent, "unknown");
  return byScreen && now - updated < START_TAKES_MS;
}

function hasBeen({ reached }: Agent, state: string): boolean {
  return reached.some(([earlier]) => earlier === state);
}

function atStart(agent: Agent, { menu, busy, draft }: ScreenReading, harness: Harness): Correction | undefined {
  const { state } = agent;
  if (menu && state === "blocked") return undefined;
  if (menu) {
    const message = promptDigest(`awaiting an answer before it starts${menu.question ? `: ${menu.question}` : ""}`);
    return { state: "blocked", message, blockedAtStart: true };
  }
  if (draft === undefined || state === "idle") return undefined;
  // Such a program draws its input box before it takes typing, so only its own report makes it idle.
  if (busy || harness.readyWhen === "reported") {
    return state === "blocked" ? { state: "unknown", message: "" } : undefined;
  }
  return harness.readyWhen === "drawn" || hasBeen(agent, "blocked") ? { state: "idle", message: "" } : undefined;
}

function atDialog({ failure }: Agent, { question = "", atLimit }: Menu, now: number): Correction {
  const message = promptDigest(awaitingAnswer(question));
  return { state: "blocked", message, failure: atLimit ? failedWith(question, true, now).failure : failure };
}

// A retry is reported once, and once more if it turns into a wait for a limit. So an acknowledged limit stays so.
function inRetry(
  agent: Agent,
  reading: ScreenReading,
  harness: Harness | undefined,
  now: number,
): Correction | undefined {
  const { retrying, task = "", log } = agent.memory ?? {};
  const retry = reading.retry ?? (log ? harness?.retryInLog?.(log, now) : undefined);
  if (!retry) {
    const isOver = retrying && !harness?.announcesRetries;
    return isOver ? { state: "working", message: task, failure: null, remember: { retrying: undefined } } : undefined;
  }
  const { message, failure } = retryStatus(retry, now);
  if (retrying && (!failure || agent.message?.startsWith(WAITS_FOR_LIMIT))) return undefined;
  return { state: "working", message: promptDigest(message), failure, remember: { retrying: true } };
}

function atRest({ state, memory }: Agent, { draft }: ScreenReading, harness?: Harness): Correction | undefined {
  const open = outstanding(memory?.subagents);
  // Events alone tell that an agent only waits for subagents, so this holds with the box covered, or with no pane.
  const waits = state === "working" && onlyWaits(memory);
  if (draft === undefined && !waits) return undefined;
  if (open.some((each) => isAtWork(each, harness?.subagents))) {
    return state === "working" ? undefined : waitingFor(open);
  }
  const end = memory?.ending ? endingAfter(memory.ending, open, harness?.subagents) : silentEnd(harness, memory?.log);
  const subagents = memory?.subagents?.map((each): Subagent => ({ ...each, status: "ended" }));
  return end &&
    {
      state: end.state,
      message: promptDigest(end.message),
      failure: end.failure,
      // A queued prompt that was taken back never runs, and the next prompt must not count as queued behind it.
      remember: { subagents, ending: undefined, running: undefined },
    };
}

function silentEnd(harness: Harness | undefined, log: string | undefined): Harness["silentStop"] {
  const logged = log ? harness?.failureInLog?.(log) : undefined;
  return logged ? { state: "done", ...logged } : harness?.silentStop;
}
