import { resolveCaller } from "../agents/identity/resolve.ts";
import { answer } from "../ops/asks/answer.ts";
import type { Context } from "../ops/context.ts";
import { approveMenu } from "../ops/panes/approve.ts";
import { sendText } from "../ops/panes/send.ts";
import { jumpToAgent } from "../ops/panes/show.ts";
import { postAndDeliver } from "../ops/threads/deliver.ts";
import { PANE_ID_VARIABLES } from "../panes/adapters.ts";
import { type Env, firstSet } from "../platform/env.ts";
import { describeError } from "../platform/errors.ts";
import { oneLine } from "../platform/text.ts";
import type { Perform } from "./driver.ts";
import type { Draft, State } from "./state.ts";

/** What the monitor does: it jumps, and then has served its purpose. */
export function monitorActions(context: Context): Perform {
  return async (action, state) => {
    if (action.type === "jump") await jump(context, state, action.agent);
    return "quit";
  };
}

/** What the board does. The person is `as`, else whoever the variables name, else the login name. */
export async function boardActions(context: Context, as: string | undefined): Promise<Perform> {
  const { givenName } = await resolveCaller(context, context.caller, { as });
  const name = givenName ?? firstSet(context.caller.env, "USER", "LOGNAME")?.value ?? "human";
  return async (action, state) => {
    if (action.type === "jump") {
      return (await jump(context, state, action.agent)).covered ? "quit" : { said: `jumped to ${action.agent}` };
    }
    const warnings: string[] = [];
    const person = personsContext(context, (text) => warnings.push(oneLine(text)));
    try {
      const done = "text" in action ? await submit(person, name, action) : await approve(person, action.agent);
      return { said: [done, ...warnings].join("; ") };
    } catch (error) {
      throw new Error([...warnings, oneLine(describeError(error))].join("; "));
    }
  };
}

function jump(context: Context, { agents }: State, id: string): Promise<{ covered: boolean }> {
  return jumpToAgent(context, agents?.find((agent) => agent.id === id) ?? { id, pane: null });
}

async function approve(context: Context, id: string): Promise<string> {
  await approveMenu(context, { id, agentOnly: true, answer: "allow" });
  return `approved ${id}`;
}

async function submit(context: Context, as: string, draft: Draft): Promise<string> {
  // A paste may bring Windows line ends, and a last one that is not part of the text.
  const text = draft.text.replaceAll("\r\n", "\n").replace(/\n$/, "");
  switch (draft.type) {
    case "send":
      await sendText(context, { id: draft.agent, agentOnly: true, text });
      return `sent to ${draft.agent}`;
    case "post":
      await postAndDeliver(context, { kind: "note", text, as, thread: draft.thread });
      return "posted";
    case "answer":
      await answer(context, { seq: draft.ask.seq, text, as });
      return `answered #${draft.ask.seq}`;
  }
}

/** The person is in no pane, so is not taken for whoever is known by the board's. Nothing calls an action off. */
function personsContext(context: Context, warn: Context["warn"]): Context {
  const outside = (env: Env): Env => ({
    ...env,
    ...Object.fromEntries(PANE_ID_VARIABLES.map((name) => [name, undefined])),
  });
  const caller = { ...context.caller, env: outside(context.caller.env), signal: new AbortController().signal };
  return { ...context, env: outside(context.env), caller, warn };
}
