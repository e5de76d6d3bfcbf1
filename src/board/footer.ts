import { collapse } from "../platform/text.ts";
import { fit, type Line, lineWidth, span, spread, tail, wrap } from "./line.ts";
import type { State } from "./state.ts";

type Hint = [key: string, effect: string];

const MONITOR_KEYS: Hint[] = [["1-9", "jump"], ["↑↓", "move"], ["enter", "jump"], ["/", "filter"], ["q", "quit"]];
const AGENT_KEYS: Hint[] = [["↑↓", "move"], ["enter", "jump"], ["p", "preview"], ["a", "approve"], ["s", "send"]];
const OTHER_KEYS: Hint[] = [["r", "answer"], ["m", "post"], ["t", "thread"], ["/", "filter"], ["tab", "panel"], [
  "q",
  "quit",
]];

/** The two rows at the foot: the line being typed, or else the outcome of the last action and the keys. */
export function footer(state: State, width: number): Line[] {
  const { input, status } = state;
  if (input) {
    const recall: Hint[] = input.type !== "filter" && !input.text && state.unsent.length > 0 ? [["↑", "unsent"]] : [];
    const keys = hints([...recall, ["enter", input.type === "filter" ? "keep" : input.type], ["esc", "cancel"]]);
    const title = fit([span(` ${titleOf(input)}`, "bold")], Math.max(0, width - lineWidth(keys) - 1));
    return [spread(title, keys, width), [
      span(" > ", "cyan", "bold"),
      span(tail(input.text, width - 5)),
      span("▏", "cyan"),
    ]];
  }
  const all = hints(state.view === "monitor" ? MONITOR_KEYS : [...AGENT_KEYS, ...OTHER_KEYS]);
  const keys = lineWidth(all) <= width || state.view === "monitor" ? [[], all] : [hints(AGENT_KEYS), hints(OTHER_KEYS)];
  if (!status) return keys;
  const said = wrap([span(status.text, status.failed ? "red" : "green")], width - 1, 2).map((
    row,
  ) => [span(" "), ...row]);
  return [...said, ...keys.slice(said.length)];
}

function hints(keys: Hint[]): Line {
  return keys.flatMap(([key, effect]) => [span(` ${key}`, "cyan", "bold"), span(` ${effect} `, "dim")]);
}

function titleOf(input: NonNullable<State["input"]>): string {
  switch (input.type) {
    case "filter":
      return "Filter";
    case "send":
      return `Send to ${input.agent}`;
    case "post":
      return `Post in ${input.thread}`;
    case "answer":
      return `Answer #${input.ask.seq}: ${collapse(input.ask.body)}`;
  }
}
