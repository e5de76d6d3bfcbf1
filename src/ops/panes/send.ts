import type { Results } from "../../agents/api/methods.ts";
import { send, sendAndWait, sendForResult } from "../../agents/control/send.ts";
import { findTypingTarget, type TargetName } from "../../agents/control/target.ts";
import type { TypeResult } from "../../panes/typing/typing.ts";
import { MAX_LINE, withinLimit } from "../../platform/limits.ts";
import { withAgents } from "../agents/connect.ts";
import { warnOfText } from "../agents/result.ts";
import { warnOfFailures } from "../agents/warn_of_failures.ts";
import type { Context } from "../context.ts";

/** A text to type into a pane. */
export interface SendInput extends TargetName {
  text: string;
  /** Type even into a menu, a shell or a draft. */
  force?: boolean;
}

/** Where a text went. */
export interface Sent {
  type: "sent";
  id: string;
  pane: string;
  outcome: TypeResult["outcome"];
}

/** Types a text into a pane and, unless `noEnter`, submits it. Throws unless it went in. */
export function sendText(context: Context, input: SendInput & { noEnter?: boolean }): Promise<Sent> {
  const { id, force = false, noEnter = false } = input;
  return withAgents(context, async (api) => {
    const text = withinLimit("the text", input.text, MAX_LINE);
    const target = await findTypingTarget(api, input);
    const { outcome } = await send(api, target, { text, force, noEnter });
    return { type: "sent", id, pane: target.pane.id, outcome };
  });
}

/** Submits a text, and waits until the turn that it starts ends in one of `states`. A timeout of 0 is none. */
export function sendTextAndWait(
  context: Context,
  input: SendInput & { states: string[]; timeoutMs?: number },
): Promise<Results["wait"]> {
  const { force = false, states, timeoutMs = 0 } = input;
  return withAgents(context, async (api) => {
    const text = withinLimit("the text", input.text, MAX_LINE);
    const { waited } = await sendAndWait(api, await findTypingTarget(api, input), { text, force, states, timeoutMs });
    return warnOfFailures(context, waited);
  });
}

/** Like {@link sendTextAndWait}, and returns the result of that turn, failed or not. */
export function sendTextForResult(
  context: Context,
  input: SendInput & { states: string[]; timeoutMs?: number },
): Promise<Results["agent.result"]> {
  const { force = false, states, timeoutMs = 0 } = input;
  return withAgents(context, async (api) => {
    const text = withinLimit("the text", input.text, MAX_LINE);
    const result = await sendForResult(api, await findTypingTarget(api, input), { text, force, states, timeoutMs });
    warnOfText(context, result);
    return result;
  });
}
