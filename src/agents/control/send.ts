import { findHarness } from "../../harnesses/harnesses.ts";
import { isReadable } from "../../harnesses/screen.ts";
import { readPane } from "../../panes/typing/pane_view.ts";
import { refusalError } from "../../panes/typing/refusal.ts";
import { typeable, type TypeResult, typeText } from "../../panes/typing/typing.ts";
import { SECOND } from "../../platform/duration.ts";
import { BusError, hasCode } from "../../platform/errors.ts";
import { noAnswer } from "../answers/result.ts";
import { promptDigest } from "../registry/agent.ts";
import { FAILED } from "../registry/states.ts";
import type { AgentDetail, Results } from "../api/methods.ts";
import { afterSubmit, markTurnStart, mayGoUnreported, type RecordAccess, unlessRemoved } from "./new_turn.ts";
import { unknownAgent } from "../registry/records.ts";
import type { RegistryApi } from "../api/registry_api.ts";
import { typingTo } from "./sender_options.ts";
import { untilReady } from "./starting.ts";
import { requireOwnPane, type Target } from "./target.ts";
import { asOnlyWaitingSender, waitForTurn } from "./turn.ts";

/** A text to type. */
export interface SendOptions {
  text: string;
  /** Type even into a menu, a shell or a draft. */
  force: boolean;
}

/** Types a text to a target, once it has finished starting. Throws unless it went in. */
export async function send(
  api: RegistryApi,
  target: Target,
  { text, force, noEnter }: SendOptions & { noEnter: boolean },
): Promise<TypeResult> {
  if (!force) await untilStarted(api, target);
  const { result, before } = await type(api, target, text, { force, noEnter });
  if (before && !noEnter && text.trim()) await afterSubmit(before, text, accessTo(api, before));
  return result;
}

/** A text to type, and the states in which its turn counts as ended. A timeout of 0 is none. */
export interface SendAndWaitOptions extends SendOptions {
  states: string[];
  timeoutMs: number;
}

/** Like {@link send}, and waits until the turn that the text starts ends. `since` is the journal position before that turn. */
export async function sendAndWait(
  api: RegistryApi,
  target: Target,
  { text, force, states, timeoutMs }: SendAndWaitOptions,
): Promise<{ waited: Results["wait"]; since: number }> {
  const { id, agent, pane } = target;
  if (!agent) throw unknownAgent(id);
  if (!force) await untilStarted(api, target);
  return await asOnlyWaitingSender(api, { agent, pane, timeoutMs }, async (left) => {
    const { before = agent } = await type(api, target, text, { force });
    await markTurnStart(before, accessTo(api, before));
    const prompt = typeable(text);
    const whileSilent = mayGoUnreported(before, prompt) ? () => markIdleUnlessBusy(api, target, before) : undefined;
    const waited = await waitForTurn(api, before, { prompt, states, timeoutMs: left, whileSilent });
    return { waited, since: before.position ?? 0 };
  });
}

/** Like {@link sendAndWait}, and returns the result of that turn. Throws if it is held up by a dialog. */
export async function sendForResult(
  api: RegistryApi,
  target: Target,
  options: SendAndWaitOptions,
): Promise<Results["agent.result"]> {
  const { agent, seenKind } = target;
  // A coding agent that has not had a prompt yet may have hooks all the same.
  if (agent && !agent.hooked && !findHarness(seenKind ?? agent.agent ?? "")) {
    throw noAnswer({ ...agent, state: "idle" });
  }
  // A program may stay `working` until a limit lifts.
  const states = [...new Set([...options.states, FAILED])];
  const { waited: { id, state, message, failure }, since } = await sendAndWait(api, target, { ...options, states });
  const unanswered = (what: string, code: "blocked" | "no_answer", next: string): BusError =>
    new BusError(code, `the text was sent to ${id}, but ${what}`, { hint: `do not send it again: ${next}` });
  if (state === "blocked" && !failure) {
    const next = `answer with \`muxbus approve --id ${id} --wait\`, then run \`muxbus result --id ${id}\``;
    throw unanswered(`it is blocked${message ? `, ${message}` : ""}`, "blocked", next);
  }
  return await api.call("agent.result", { id, since, prompt: promptDigest(typeable(options.text)) }).catch(
    (error: unknown) => {
      if (!hasCode(error, "no_answer")) throw error;
      throw unanswered("no hook has reported an answer to it", "no_answer", `look with \`muxbus peek --id ${id}\``);
    },
  );
}

/** Only the screen shows the end of a command such as `/compact`. */
async function markIdleUnlessBusy(api: RegistryApi, target: Target, before: AgentDetail): Promise<void> {
  const paneView = await readPane(target.pane, typingTo(api, target, false));
  if ("outcome" in paneView) return;
  const { reading } = paneView;
  if (!reading.busy && isReadable(reading)) await accessTo(api, before).setState("idle").catch(unlessRemoved);
}

/** Types a text, and returns the agent's record from just before it. Throws unless it went in. */
async function type(
  api: RegistryApi,
  target: Target,
  text: string,
  { force, noEnter }: { force: boolean; noEnter?: boolean },
): Promise<{ result: TypeResult; before: AgentDetail | undefined }> {
  let before = target.agent;
  // Read under the pane's lock, so that an earlier sender's turn is not taken for ours.
  const beforeTyping = before && (async (): Promise<boolean> => {
    before = await api.find(before!.id) ?? before;
    if (!force) await requireOwnPane(api, { ...target, agent: before });
    return true;
  });
  const result = await typeText(target.pane, text, { ...typingTo(api, target, force), noEnter, beforeTyping });
  requireTyped(result, target.id);
  return { result, before };
}

/** Throws unless the text was typed and, as far as can be seen, submitted. */
export function requireTyped(result: TypeResult, id: string): void {
  if (result.outcome === "refused") throw refusalError(result, id);
  if (!("reason" in result)) return;
  const fate = result.outcome === "unsubmitted" ? "is not submitted" : "was not seen to be submitted";
  throw new BusError(result.outcome, `the text was typed to ${id} but ${fate}: ${result.reason}`, {
    hint: `look with \`muxbus peek --id ${id}\` before you send it again`,
  });
}

function accessTo(api: RegistryApi, { id, position }: AgentDetail): RecordAccess {
  return {
    hasReported: async () => (await api.find(id))?.position !== position,
    setState: (state) => api.call("agent.report", { id, state, if_position: position }),
  };
}

/** Waits until a coding agent that has only just been started takes typing. */
export async function untilStarted(api: RegistryApi, target: Target): Promise<void> {
  const { agent, pane, seenKind } = target;
  if (agent?.state !== "unknown" && agent?.state !== "idle") return;
  const [age, began] = [Math.max(0, api.registry.store.now() - agent.updated * SECOND), performance.now()];
  const silentMs = (): number => age + performance.now() - began;
  const kind = { agent: seenKind ?? agent.agent, seen: seenKind !== undefined };
  const wasUnknown = agent.state === "unknown";
  await untilReady(pane, () => ({ ...kind, wasUnknown, silentMs: silentMs() }), typingTo(api, target, false));
}
