import { startTyping } from "./input_line.ts";
import { distanceOf } from "./keys.ts";
import { clamp } from "./line.ts";
import { optionsOf, scrollOf } from "./pages.ts";
import type { Box } from "./panels.ts";
import { onAgent } from "./row_keys.ts";
import { selectedAgent } from "./rows.ts";
import { answerRequest, openDialog } from "./seen_request.ts";
import { type Page, refuse, type State, type Step } from "./state.ts";

/** What a key does while a page is open. A page never closes by itself, so no key meant for it reaches the list. */
export function onPage(state: State, page: Page, name: string, box: Box): Step {
  if (name === "escape") return { state: { ...state, page: undefined } };
  const chosen = page.type === "dialog" ? onDialog(state, page, name) : undefined;
  if (chosen) return chosen;
  const distance = distanceOf(name === " " ? "pagedown" : name, page.type === "dialog" ? box.height >> 1 : box.height);
  if (distance !== undefined) {
    const { top: from, last } = scrollOf(state, page, box);
    const top = clamp(from + distance, 0, last);
    const keepsToEnd = top === last && page.type === "history";
    return { state: { ...state, page: { ...page, top: keepsToEnd ? Infinity : top } } };
  }
  if (page.type === "ask" && (name === "r" || name === "enter")) {
    return startTyping({ ...state, page: undefined }, { type: "answer", ask: page.ask, text: "" });
  }
  if (page.type !== "dialog" && page.type !== "result") return { state };
  const agent = selectedAgent(state);
  if (!agent) return refuse(state, `${page.agent} is no longer on the board; esc goes back`);
  // An answer's page shows no request, so a key that would answer one opens it.
  return ["o", "a", "d"].includes(name) && page.type === "result"
    ? openDialog(state, agent.id)
    : onAgent(state, agent, name);
}

function onDialog(state: State, page: Page & { type: "dialog" }, name: string): Step | undefined {
  const { agent, pointer } = page;
  const keys = optionsOf(state).map(({ key }) => key);
  if (name === "o") return openDialog(state, agent);
  if (name === "enter" && pointer) return answerRequest(state, agent, { option: pointer });
  if (/^[1-9]$/.test(name)) {
    if (keys.length > 0 && !keys.includes(name)) return refuse(state, `the dialog has no option ${name}`);
    return answerRequest(state, agent, { option: name });
  }
  const step = distanceOf(name, Infinity);
  if (keys.length === 0 || (step !== 1 && step !== -1)) return undefined;
  const index = clamp(keys.indexOf(pointer ?? "") + step, 0, keys.length - 1);
  return { state: { ...state, page: { ...page, pointer: keys[index] } } };
}
