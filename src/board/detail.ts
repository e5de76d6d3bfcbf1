// What there is to read about the selected row: in a panel where there is room, and whole on a page.
import { blockedMessage } from "../agents/control/approve.ts";
import type { AgentRow } from "../agents/status/overview.ts";
import { filled } from "../harnesses/screen.ts";
import { SECOND } from "../platform/duration.ts";
import { formatMoment } from "../platform/local_time.ts";
import { collapse } from "../platform/text.ts";
import type { Message } from "../threads/message.ts";
import { type Line, span, widthOf, wrap, wrapText } from "./line.ts";
import type { Box, Content } from "./panels.ts";
import { agentKey, isDead, selectedAgent, selectedAsk } from "./rows.ts";
import type { State } from "./state.ts";
import { withMentions } from "./thread_panel.ts";

// A panel is drawn often, so it breaks no more of a text into rows than a large screen could show.
const PANEL_CHARACTERS = 6000;
const MIN_SCREEN_ROWS = 3;
const FILLER = /([─━╌▔▄▀ ])\1{3,}/g;

/** Something to read about a row. */
export type Detail = { type: "screen" | "result"; agent: AgentRow } | { type: "ask"; ask: Message };

/** What the page or the detail panel is about, and so what must be read from the bus. */
export function detailOf(state: State): Detail | undefined {
  const { page, input } = state;
  if (page?.type === "dialog" || page?.type === "result") {
    const agent = state.agents?.find(({ id }) => agentKey(id) === state.selected);
    return agent && { type: page.type === "dialog" ? "screen" : "result", agent };
  }
  const ask = input?.type === "answer" ? input.ask : selectedAsk(state);
  if (ask) return { type: "ask", ask };
  const agent = selectedAgent(state);
  if (!agent || page || state.view === "monitor") return undefined;
  if (state.previewing || agent.state === "blocked") return { type: "screen", agent };
  return agent.failure || isDead(agent) || agent.state === "done" ? { type: "result", agent } : undefined;
}

/** The end of the selected agent's screen, or the start of its answer or of the selected ask. */
export function detailPanel(state: State, { width, height }: Box): Content | undefined {
  const detail = detailOf(state);
  if (!detail || state.page) return undefined;
  if (detail.type === "screen") {
    const { title, subject, rows } = screenContent(state, detail.agent.id, width);
    const message = blockedMessage(detail.agent);
    if (!message || rows.length <= height || state.previewing) {
      return { title, subject, note: "", rows: rows.slice(-height) };
    }
    // The end of a dialog is its options, which do not tell what it is about.
    const said = wrapText(collapse(message.slice(0, PANEL_CHARACTERS)), width, "bold").slice(0, height);
    const end = height - said.length >= MIN_SCREEN_ROWS ? rows.slice(said.length - height) : [];
    return { title, subject, note: "o shows it whole", rows: [...said, ...end] };
  }
  const content = detail.type === "ask"
    ? askContent({ ...detail.ask, body: detail.ask.body.slice(0, PANEL_CHARACTERS) }, width)
    : resultContent(state, detail.agent.id, width, PANEL_CHARACTERS);
  // A failure that ended no turn has no answer to tell of it.
  const { failure, message } = detail.type === "result" && !state.result?.finished ? detail.agent : {};
  const cause = failure && message ? wrapText(collapse(message.slice(0, PANEL_CHARACTERS)), width, "red") : [];
  const rows = [...cause, ...content.rows];
  const more = rows.length > height ? state.input ? ", cut short" : ", o reads on" : "";
  return { ...content, note: content.note + more, rows: rows.slice(0, height) };
}

/** An agent's screen, with long rows wrapped: the end of a command matters as much as its start. */
export function screenContent({ screen, agents }: State, agent: string, width: number): Content {
  const { text = "", menu } = screen?.agent === agent ? screen : {};
  // Blank rows are left out, since a full-screen program keeps its input box far below its last words.
  const rows = filled(text.split("\n")).flatMap((row) => wrapText(narrowed(row.trimEnd(), width - 1), width));
  // Where no dialog can be made out, the message is all that tells what the agent wants.
  const message = text && !menu && blockedMessage(agents?.find(({ id }) => id === agent));
  const said = message ? wrapText(`blocked: ${collapse(message.slice(0, PANEL_CHARACTERS))}`, width, "red") : [];
  return { title: menu ? "DIALOG" : "PREVIEW", subject: agent, note: "", rows: [...rows, ...said] };
}

const wrapped = new WeakMap<object, { width: number; rows: Line[] }>();

/** An agent's last answer, or its first `most` characters, under whatever casts doubt on it. */
export function resultContent({ result, now }: State, agent: string, width: number, most?: number): Content {
  const heading = { title: "ANSWER", subject: agent };
  if (result?.agent !== agent) return { ...heading, note: "", rows: [] };
  const rowsOf = (text: string): Line[] => [
    ...result.notes.flatMap((note) => wrapText(note, width, result.finished ? "yellow" : "dim")),
    ...text ? wrapText(text, width) : [],
  ];
  // An answer may have a million characters, so the whole is wrapped once for each width.
  if (!most && wrapped.get(result)?.width !== width) wrapped.set(result, { width, rows: rowsOf(result.text) });
  const note = result.finished ? formatMoment(result.finished * SECOND, now) : "";
  return { ...heading, note, rows: most ? rowsOf(result.text.slice(0, most)) : wrapped.get(result)!.rows };
}

/** The whole text of an ask. */
export function askContent(ask: Message, width: number): Content {
  const paragraphs = ask.body.split("\n").filter((line) => line.trim() !== "");
  const rows = paragraphs.flatMap((text) => wrap(withMentions(text), width - 1)).map((row) => [span(" "), ...row]);
  return { title: "ASK", subject: `#${ask.seq}`, note: `from ${ask.by.name} in ${ask.thread}`, rows };
}

/** A row of a wider pane gives up its rules and its padding before it is wrapped. */
function narrowed(row: string, width: number): string {
  let excess = widthOf(row) - width;
  return excess <= 0 ? row : row.replace(FILLER, (run, _, at) => {
    const cut = at === 0 && run[0] === " " ? 0 : Math.max(0, Math.min(excess, run.length - 2));
    excess -= cut;
    return run.slice(cut);
  });
}
