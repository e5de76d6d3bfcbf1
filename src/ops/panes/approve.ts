import type { AgentDetail } from "../../agents/api/methods.ts";
import type { RegistryApi } from "../../agents/api/registry_api.ts";
import { approve, type Request } from "../../agents/control/approve.ts";
import { findTypingTarget, type TargetName } from "../../agents/control/target.ts";
import { unknownAgent } from "../../agents/registry/records.ts";
import { peek } from "../../panes/peek.ts";
import type { Answer } from "../../panes/typing/approval.ts";
import { describeError, hasCode } from "../../platform/errors.ts";
import { sleep } from "../../platform/timers.ts";
import { withAgents } from "../agents/connect.ts";
import { warnOfFailures } from "../agents/warn_of_failures.ts";
import type { Context } from "../context.ts";

// After a wait the agent has answered, so its pane is all but drawn.
const SETTLE_AFTER_WAIT_MS = 300;

/** A menu to answer. */
export interface ApproveInput extends TargetName {
  answer: Answer;
  /** What the person has read. If the agent asks something else by now, nothing is pressed. */
  seen?: Request;
  /** Press the key even where no menu is to be seen. */
  force?: boolean;
  /**
   * Then wait for the agent to have one of these states. With `orIdle`, `idle` counts too after an answer that may leave
   * no turn running. A timeout of 0 is none.
   */
  wait?: { states: string[]; timeoutMs: number; orIdle?: boolean };
  /** How long to let the pane redraw before reading it. */
  settleMs?: number;
  /** Lines of history to read before the screen. */
  lines?: number;
}

/** How the wait after an answer ended. */
export type NextState = { state: string } | { failure: "timeout" | "gone" };

/** What followed an answer. */
export interface ApproveOutput {
  next?: NextState;
  /** What the pane shows now, unless it could not be read. */
  screen?: string;
}

/** Answers the menu in a pane. Once the dialog has taken the answer, a failed wait or read is only a warning. */
export function approveMenu(context: Context, input: ApproveInput): Promise<ApproveOutput> {
  const { answer, seen, force = false, wait, settleMs = 0, lines = 0 } = input;
  return withAgents(context, async (api) => {
    const target = await findTypingTarget(api, input);
    if (wait && !target.agent) throw unknownAgent(input.id);
    const { before, asksAgain, mayIdle } = await approve(api, target, { answer, seen, force, wait: !!wait });
    const states = [...wait?.states ?? [], ...wait?.orIdle && mayIdle ? ["idle"] : []];
    const next = wait && before && await nextState(context, api, { ...wait, states, before, asksAgain });
    await sleep(wait ? Math.min(settleMs, SETTLE_AFTER_WAIT_MS) : settleMs);
    // The answer stands even if it has ended the pane.
    const screen = await peek(target.pane, { env: context.env, lines }).catch((error: unknown) => {
      context.warn(describeError(error));
      return undefined;
    });
    return { next, screen };
  });
}

async function nextState(
  context: Context,
  api: RegistryApi,
  wait: { before: AgentDetail; asksAgain: boolean; states: string[]; timeoutMs: number },
): Promise<NextState> {
  const { before: { id, state, position }, asksAgain, states, timeoutMs } = wait;
  try {
    const edge = state === "blocked" && !asksAgain;
    const waited = await api.wait({ id, states, edge, since: position, timeout_ms: timeoutMs });
    return { state: warnOfFailures(context, waited).state };
  } catch (error) {
    if (!hasCode(error, "timeout", "gone")) throw error;
    context.warn(describeError(error));
    return { failure: error.code === "timeout" ? "timeout" : "gone" };
  }
}
