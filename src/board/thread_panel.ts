import { mentionSpans } from "../mentions/parse.ts";
import { formatClock } from "../platform/local_time.ts";
import { collapse, counted } from "../platform/text.ts";
import { KIND_STYLES, type Message, messageText } from "../threads/message.ts";
import { fit, type Line, lineWidth, span, wrap } from "./line.ts";
import { labelsFor } from "./names.ts";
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
  const heading = { title: "THREAD", subject: state.thread, note: notes.filter(Boolean).join(", ") };
  if (state.log?.thread !== state.thread) return { ...heading, rows: [] };
  if (messages.length === 0) {
    return { ...emptyPanel("", state.filter ? "no message matches" : "nothing in the last week"), ...heading };
  }
  const end = messages.length - state.threadBack;
  const candidates = messages.slice(Math.max(0, end - height), end);
  const names = labelsFor(state, candidates.map(({ by }) => by.name), Math.floor(width * 0.25));
  const nameWidth = column(candidates.map(({ by }) => names.get(by.name)!));
  const author = ({ by }: Message): Line => fit([span(names.get(by.name)!, "bold")], nameWidth);
  const rows = candidates.flatMap((message) =>
    messageRows(message, author(message), width, Math.max(1, Math.floor(height / 3)))
  );
  const earlier = state.log.earlier > 0
    ? [[span(` ${counted(state.log.earlier, "earlier message")} not shown`, "dim")]]
    : [];
  return { ...heading, rows: [...earlier, ...rows].slice(-height) };
}

function messageRows(message: Message, author: Line, width: number, most: number): Line[] {
  const head = [
    span(` ${formatClock(message.at)} `, "dim"),
    span(message.kind.padEnd(8), KIND_STYLES[message.kind]),
    ...author,
    span("  "),
  ];
  const resource = message.resource ? [span(`${message.resource} `, "yellow")] : [];
  const body = [...resource, ...withMentions(collapse(messageText(message).slice(0, MAX_CHARACTERS)))];
  const indent = [span(" ".repeat(lineWidth(head)))];
  return wrap(body, width - lineWidth(head), most).map((row, index) => [...(index === 0 ? head : indent), ...row]);
}

/** A text with its mentions coloured. */
export function withMentions(text: string): Line {
  const line: Line = [];
  let done = 0;
  for (const { start, end } of mentionSpans(text)) {
    line.push(span(text.slice(done, start)), span(text.slice(start, end), "cyan", "bold"));
    done = end;
  }
  return [...line, span(text.slice(done))];
}
