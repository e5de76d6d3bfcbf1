import { resolveCaller } from "../agents/identity/resolve.ts";
import { dismissAgent } from "../ops/agents/dismiss.ts";
import { answer } from "../ops/asks/answer.ts";
import type { Context } from "../ops/context.ts";
import { approveMenu } from "../ops/panes/approve.ts";
import { forEachAgent } from "../ops/panes/each_agent.ts";
import { resumeAgent } from "../ops/panes/resume.ts";
import { sendText } from "../ops/panes/send.ts";
import { jumpToAgent } from "../ops/panes/show.ts";
import { stopAgent } from "../ops/panes/stop.ts";
import { postAndDeliver } from "../ops/threads/deliver.ts";
import { PANE_ID_VARIABLES } from "../panes/adapters.ts";
import { type Env, firstSet } from "../platform/env.ts";
import { describeError } from "../platform/errors.ts";
import { counted, oneLine } from "../platform/text.ts";
import type { Perform } from "./driver.ts";
import { isDead } from "./rows.ts";
import type { Action, Draft, State } from "./state.ts";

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
    const lasting = lastingContext(context, (text) => warnings.push(oneLine(text)));
    // An agent that needs a new pane gets one near the board's.
    const person = action.type === "resume" ? lasting : outsidePanes(lasting);
    try {
      const done = "text" in action ? await submit(person, name, action) : await control(person, action);
      return { said: [done, ...warnings].join("; ") };
    } catch (error) {
      throw new Error([...warnings, oneLine(describeError(error))].join("; "));
    }
  };
}

function jump(context: Context, { agents }: State, id: string): Promise<{ covered: boolean }> {
  return jumpToAgent(context, agents?.find((agent) => agent.id === id) ?? { id, pane: null });
}

async function control(
  context: Context,
  action: Exclude<Action, Draft | { type: "quit" | "suspend" | "jump" }>,
): Promise<string> {
  switch (action.type) {
    case "approve": {
      const { agent: id, answer, seen } = action;
      await approveMenu(context, { id, agentOnly: true, answer, seen });
      if (typeof answer === "string") return `${answer === "allow" ? "approved" : "denied"} ${id}`;
      return `chose "${seen.menu?.options.find(({ key }) => key === answer.option)?.label}" for ${id}`;
    }
    case "stop": {
      const { id, by, released } = await stopAgent(context, { id: action.agent, agentOnly: true, force: action.force });
      const claims = released.length > 0 ? `; released ${released.join(", ")}` : "";
      return `${by === "nothing" ? `${id} was not running` : `stopped ${id}`}${claims}`;
    }
    case "resume":
      return await forAll("resumed", action.agents, (id) => resumeAgent(context, { id }));
    case "dismiss": {
      const listed = new Map(action.agents.map((agent) => [agent.id, { ...agent, isDead: isDead(agent) }]));
      return await forAll("dismissed", [...listed.keys()], (id) => dismissAgent(context, listed.get(id)!));
    }
  }
}

/** Goes on after a failure, and then throws, saying how far it got. */
async function forAll(verb: string, ids: string[], work: (id: string) => Promise<unknown>): Promise<string> {
  const { done, failed } = await forEachAgent(ids, (id) => work(id).then(() => id), { atOnce: 1 });
  if (failed.length === 0) return `${verb} ${ids.length === 1 ? ids[0] : counted(ids.length, "agent")}`;
  const count = ids.length > 1 ? [`${verb} only ${done.length} of ${ids.length}`] : [];
  throw new Error([...count, ...failed.map(({ message }) => message)].join("; "));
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

/** Nothing calls an action off, not even the end of the board. */
function lastingContext(context: Context, warn: Context["warn"]): Context {
  return { ...context, caller: { ...context.caller, signal: new AbortController().signal }, warn };
}

/** The person is in no pane, so is not taken for whoever is known by the board's. */
function outsidePanes(context: Context): Context {
  const outside = (env: Env): Env => ({
    ...env,
    ...Object.fromEntries(PANE_ID_VARIABLES.map((name) => [name, undefined])),
  });
  return { ...context, env: outside(context.env), caller: { ...context.caller, env: outside(context.caller.env) } };
}
