// An answer is for the request that the person has read. `state.seen` holds that request, and goes with the answer.
//
//   What the selected agent does                          What an answer does then
//   asks as it did when it was selected                   is given
//   asks for the first time, or after the last answer     is refused for a moment: the key was already on its way
//   asks something else, though the person gave no answer is refused until the person opens the new dialog
import { blockedMessage, type Request } from "../agents/control/approve.ts";
import { isSameDialog } from "../harnesses/menu.ts";
import type { Answer } from "../panes/typing/approval.ts";
import { selectedAgent } from "./rows.ts";
import { refuse, type Seen, type State, type Step } from "./state.ts";

/** Nobody has read something new, and decided on it, sooner than this. */
export const REACTION_MS: number = 700;

/** Brings `seen` up to date with what is known of the selected agent. */
export function watchRequest(state: State): State {
  const agent = selectedAgent(state)?.id;
  return agent === undefined ? state : { ...state, seen: seenNow(state, agent) };
}

/** Opens an agent's dialog on a page. Whatever that shows now is what the person reads. */
export function openDialog(state: State, agent: string): Step {
  const seen = state.seen?.stage === "replaced" ? undefined : state.seen;
  const opened = watchRequest({ ...state, seen, page: { type: "dialog", agent, top: Infinity } });
  // The key that follows at once was pressed before the new dialog could be read.
  return { state: seen === state.seen ? opened : hold(opened) };
}

/** Answers the selected agent's request, if that is the one that the person has read. */
export function answerRequest(state: State, agent: string, answer: Answer): Step {
  const { seen, page } = state;
  const onPage = page?.type === "dialog";
  const asked = requestOf(state);
  if (seen?.agent !== agent || !(asked.menu || (!onPage && asked.message !== undefined))) {
    return onPage ? refuse(state, `${agent} shows no dialog that can be read`) : openDialog(state, agent);
  }
  if (seen.stage === "replaced") {
    return onPage
      ? refuse(state, "nothing chosen: this is not the dialog that you opened; o accepts the new one")
      : refuse(openDialog(state, agent).state, "nothing chosen: the dialog has changed; read it first");
  }
  // Each early key begins the wait anew, so a key that is held down answers only once.
  if (state.now < seen.readyAt) {
    return refuse(hold(state), "nothing chosen: too soon after the last change; read first");
  }
  const { message, menu } = seen;
  return {
    state: hold({
      ...state,
      seen: { ...seen, stage: "answered" },
      page: onPage ? { ...page, pointer: undefined, top: Infinity } : page,
    }),
    action: { type: "approve", agent, answer, seen: onPage ? { menu } : { message, menu } },
  };
}

function hold(state: State): State {
  return { ...state, seen: state.seen && { ...state.seen, readyAt: state.now + REACTION_MS } };
}

function requestOf(state: State): Request {
  const agent = selectedAgent(state);
  return { message: blockedMessage(agent), menu: state.screen?.agent === agent?.id ? state.screen?.menu : undefined };
}

function seenNow(state: State, agent: string): Seen {
  const { seen, now, page } = state;
  const [{ message, menu }, hasScreen] = [requestOf(state), state.screen?.agent === agent];
  const current = { agent, message, menu, hasScreen };
  if (seen?.agent !== agent) return { ...current, stage: "open", readyAt: 0 };
  if (seen.stage === "replaced") return seen;
  // On its page the person reads the dialog itself, and not the message, which a later hook may reword.
  const otherMessage = page?.type !== "dialog" && message !== seen.message;
  const otherMenu = hasScreen && (menu && seen.menu ? !isSameDialog(menu, seen.menu) : menu !== seen.menu);
  const isGone = (otherMessage && seen.message !== undefined) || (otherMenu && seen.menu !== undefined);
  if (isGone && seen.stage === "open") return { ...seen, stage: "replaced" };
  // The first look at the screen shows the request that the message has told of.
  const isNew = (otherMessage && message !== undefined) || (otherMenu && menu !== undefined && seen.hasScreen);
  if (isNew) return { ...current, stage: "open", readyAt: now + REACTION_MS };
  return { ...seen, ...current, menu: hasScreen || message === undefined ? menu : seen.menu };
}
