import { refusalError } from "../panes/guards.ts";
import { type SenderOptions, typeable, type TypeResult, typeText } from "../panes/typing.ts";
import { SECOND } from "../platform/duration.ts";
import { BusError } from "../platform/errors.ts";
import { type Results } from "./methods.ts";
import { unknownAgent } from "./records.ts";
import type { Roster } from "./roster.ts";
import { senderOptions } from "./sender.ts";
import { untilReady } from "./starting.ts";
import type { Target } from "./target.ts";
import { inTurn, waitForTurn } from "./turn.ts";

/** A text to type. */
export interface Sending {
  text: string;
  /** Type even into a menu, a shell or a draft. */
  force: boolean;
}

/** Types a text to a target, once it has finished starting. Throws unless it went in. */
export async function send(
  roster: Roster,
  target: Target,
  { text, force, noEnter }: Sending & { noEnter: boolean },
): Promise<TypeResult> {
  if (!force) await untilStarted(roster, target);
  const result = await typeText(target.pane, text, { ...typingTo(roster, target, force), noEnter });
  requireTyped(result, target.id);
  return result;
}

/** Like {@link send}, and waits until the turn that the text starts ends in one of `states`. A timeout of 0 is none. */
export async function sendAndWait(
  roster: Roster,
  target: Target,
  { text, force, states, timeoutMs }: Sending & { states: string[]; timeoutMs: number },
): Promise<Results["wait"]> {
  const { id, agent, pane } = target;
  if (!agent) throw unknownAgent(id);
  if (!force) await untilStarted(roster, target);
  return await inTurn(roster, { agent, pane, timeoutMs }, async (left) => {
    let before = agent;
    // Read under the pane's lock, so that an earlier sender's turn is not taken for ours.
    const beforeTyping = async (): Promise<boolean> => {
      before = await roster.find(agent.id) ?? agent;
      return true;
    };
    requireTyped(await typeText(pane, text, { ...typingTo(roster, target, force), beforeTyping }), id);
    return await waitForTurn(roster, before, { prompt: typeable(text), states, timeoutMs: left });
  });
}

/** The options for typing to a target. */
export function typingTo(roster: Roster, { agent, raw }: Target, force: boolean): SenderOptions {
  const current = (): ReturnType<Roster["find"]> => agent ? roster.find(agent.id) : Promise.resolve(undefined);
  return { ...senderOptions(roster.registry.env, raw ? undefined : agent, current, { plainShell: true }), force };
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

async function untilStarted(roster: Roster, target: Target): Promise<void> {
  const { agent, pane } = target;
  if (agent?.state !== "unknown" && agent?.state !== "idle") return;
  const [age, began] = [Math.max(0, roster.registry.store.now() - agent.updated * SECOND), performance.now()];
  const silentMs = (): number => age + performance.now() - began;
  await untilReady(pane, () => ({ agent: agent.agent, silentMs: silentMs() }), typingTo(roster, target, false));
}
