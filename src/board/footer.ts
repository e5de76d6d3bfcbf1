import type { AgentRow } from "../agents/status/overview.ts";
import { collapse } from "../platform/text.ts";
import { type Layout, rowsInView } from "./layout.ts";
import { fit, type Line, lineWidth, span, spread, tail, wrap } from "./line.ts";
import { optionsOf } from "./pages.ts";
import { isDead, type Row, selectedAgent } from "./rows.ts";
import type { Page, State } from "./state.ts";

/** A key and its effect, with a space between them. False stands for a key that has none at present. */
type Hint = string | false;

const MONITOR_KEYS = ["1-9 jump", "↑↓ move", "enter jump", "/ filter", "q quit"];
const BOARD_KEYS = ["n next", "h history", "m post", "t thread", "/ filter", "tab panel", "? keys", "q quit"];

/** The two rows at the foot: a question or the line being typed, or else the outcome of the last action and the keys. */
export function footer(state: State, layout: Layout, width: number): Line[] {
  const { input, status, confirm, page } = state;
  if (confirm) {
    const { action } = confirm;
    const yes = `y ${action.type}${action.type === "stop" && action.force ? " in mid-turn" : ""}`;
    return [[span(` ${confirm.question}`, "yellow", "bold")], hints([yes, "esc cancel"], width)];
  }
  if (input) {
    const recall = input.type !== "filter" && !input.text && state.unsent.length > 0 && "↑ unsent";
    const keys = hints([recall, `enter ${input.type === "filter" ? "keep" : input.type}`, "esc cancel"], Infinity);
    const title = fit([span(` ${titleOf(input)}`, "bold")], Math.max(0, width - lineWidth(keys) - 1));
    const line = [span(" > ", "cyan", "bold"), span(tail(input.text, width - 5)), span("▏", "cyan")];
    return [spread(title, keys, width), line];
  }
  const row = rowsInView(state, layout).find(({ key }) => key === state.selected);
  const both = state.view === "monitor"
    ? [[], MONITOR_KEYS]
    : page
    ? pageKeys(state, page)
    : [rowKeys(row), BOARD_KEYS];
  const keys = both.map((each, row) => hints(each, width, row === 0 ? 0 : 2));
  if (!status) return keys;
  const said = wrap([span(status.text, status.failed ? "red" : "green")], width - 1, 2);
  return [...said.map((part) => [span(" "), ...part]), ...keys.slice(said.length)];
}

function rowKeys(row: Row | undefined): Hint[] {
  switch (row?.type) {
    case undefined:
      return ["↑↓ move"];
    case "ask":
      return ["↑↓ move", "o read", "r answer"];
    case "group":
      return [
        "↑↓ move",
        row.isOpen ? "o fold" : "o unfold",
        row.agents.every(isDead) && "R resume all",
        "x dismiss all",
      ];
    case "agent": {
      const { state } = row.agent;
      const reading = state === "blocked" ? ["o dialog", "a approve", "d deny"] : ["o read"];
      return ["↑↓ move", ...reading, !isDead(row.agent) && "p preview", ...agentKeys(row.agent)];
    }
  }
}

function agentKeys(agent: AgentRow | undefined): Hint[] {
  if (!agent) return [];
  if (isDead(agent)) return ["R resume", "x dismiss", "H its history"];
  const dismissible = Boolean(agent.failure) || agent.state === "done";
  return ["enter jump", agent.state !== "blocked" && "s send", dismissible && "x dismiss", "S stop"];
}

function pageKeys(state: State, page: Page): Hint[][] {
  const options = optionsOf(state);
  const leaving = ["n next", "esc back", "q quit"];
  if (options.length > 0) {
    const has = (effect: string): boolean => options.some((option) => option.effect === effect);
    const enter = page.type === "dialog" && page.pointer ? "enter choose" : "enter jump";
    return [["1-9 choose", has("allow") && "a approve", has("deny") && "d deny", "↑↓ point", enter], [
      "pgup scroll",
      ...leaving,
    ]];
  }
  const acting = page.type === "ask"
    ? ["r answer"]
    : page.type === "dialog" || page.type === "result"
    ? agentKeys(selectedAgent(state))
    : [];
  return [acting, ["↑↓ scroll", "space page", "g top", "G end", ...leaving]];
}

/** As many hints as fit. The last `ways` of them stay longest, since they are the way out. */
function hints(all: Hint[], width: number, ways: number = 0): Line {
  const kept = all.filter((hint) => hint !== false);
  while (kept.length > 2 && kept.join("  ").length + 1 > width) kept.splice(-1 - ways, 1);
  return kept.flatMap((hint, index) => {
    const [key, ...effect] = hint.split(" ");
    return [span(`${index > 0 ? "  " : " "}${key} `, "cyan", "bold"), span(effect.join(" "), "dim")];
  });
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
