import { mentionSpans } from "../mentions/parse.ts";
import { formatClock } from "../platform/local_time.ts";
import { collapse, counted } from "../platform/text.ts";
import { KIND_STYLES, type Message, messageText } from "../threads/message.ts";
import { fit, type Line, lineWidth, span, wrap } from "./line.ts";
import { type Box, column, type Content, emptyPanel } from "./panels.ts";
import { shownMessages, type State } from "./state.ts";

const MAX_CHARACTERS = 2000;

/** The chosen thread, with its newest message at the bottom. */
export function threadPanel(state: State, { width, height }: Box): Content {
  const messages = shownMessages(state);
  const place = state.threads.findIndex(({ id }) => id === state.thread) + 1;
  const notes = [
    place > 0 && state.threads.length > 1 && `${place} of ${state.threads.length}`,
    state.threadBack > 0 && `${state.threadBack} newer below`,
  ];
  const note = notes.filter(Boolean).join(", ");
  if (state.log?.thread !== state.thread) return emptyPanel("", note);
  if (messages.length === 0) return emptyPanel(state.filter ? "no message matches" : "nothing in the last week", note);
  const end = messages.length - state.threadBack;
  const candidates = messages.slice(Math.max(0, end - height), end);
  const nameWidth = column(candidates.map(({ by }) => by.name), Math.floor(width * 0.2));
  const rows = candidates.flatMap((message) =>
    messageRows(message, nameWidth, width, Math.max(1, Math.floor(height / 3)))
  );
  const earlier = state.log.earlier > 0
    ? [[span(` ${counted(state.log.earlier, "earlier message")} not shown`, "dim")]]
    : [];
  return { note, rows: [...earlier, ...rows].slice(-height) };
}

/** The end of the selected agent's screen. */
export function previewPanel({ screen, agent }: State, { height }: Box): Content {
  if (!screen || screen.agent !== agent) return emptyPanel("");
  // Blank rows are left out, since a full-screen program keeps its input box far below its last words.
  const lines = screen.text.split("\n").filter((line) => line.trim() !== "");
  return { note: "", rows: lines.slice(-height).map((line) => [span(` ${line.trimEnd()}`)]) };
}

/** The whole text of an ask, as far as there is room. */
export function askTextPanel(ask: Message, { width, height }: Box): Content {
  const paragraphs = ask.body.split("\n").filter((line) => line.trim() !== "").slice(0, height + 1);
  const rows = paragraphs.flatMap((text) => wrap(withMentions(text), width - 1, height));
  const note = `from ${ask.by.name} in ${ask.thread}${rows.length > height ? ", cut short" : ""}`;
  return { note, rows: rows.map((row) => [span(" "), ...row]) };
}

function messageRows(message: Message, nameWidth: number, width: number, most: number): Line[] {
  const head = [
    span(` ${formatClock(message.at)} `, "dim"),
    span(message.kind.padEnd(8), KIND_STYLES[message.kind]),
    ...fit([span(message.by.name, "bold")], nameWidth),
    span("  "),
  ];
  const resource = message.resource ? [span(`${message.resource} `, "yellow")] : [];
  const body = [...resource, ...withMentions(collapse(messageText(message).slice(0, MAX_CHARACTERS)))];
  const indent = [span(" ".repeat(lineWidth(head)))];
  return wrap(body, width - lineWidth(head), most).map((row, index) => [...(index === 0 ? head : indent), ...row]);
}

function withMentions(text: string): Line {
  const line: Line = [];
  let done = 0;
  for (const { start, end } of mentionSpans(text)) {
    line.push(span(text.slice(done, start)), span(text.slice(start, end), "cyan", "bold"));
    done = end;
  }
  return [...line, span(text.slice(done))];
}
