import { formatAge } from "../../platform/duration.ts";
import type { Message } from "../../threads/message.ts";
import type { Briefing, Label } from "./briefing.ts";

/** A message as a line of a briefing. */
export interface Quote {
  message: Message;
  line: string;
  cut: boolean;
}

/** Quotes a fact, an event or a note, if there is room. */
export function quoteEvent(briefing: Briefing, message: Message, maxChars: number): Quote | undefined {
  const quote = briefing.quote(labelOf(message, briefing.now), message.body, maxChars);
  return quote && { ...quote, message };
}

/** Quotes messages in the order given, until one does not fit. */
export function quoteEvents(briefing: Briefing, messages: Message[], maxChars: number): Quote[] {
  const quotes = [];
  for (const message of messages) {
    const quote = quoteEvent(briefing, message, maxChars);
    if (!quote) break;
    quotes.push(quote);
  }
  return quotes;
}

function labelOf({ thread, kind, by, key, seq, expiresAt }: Message, now: number): Label {
  if (key === undefined) return [`[thread ${thread}] ${kind} from `, { name: by.name }];
  const left = expiresAt === undefined ? "" : ` (for ${formatAge(expiresAt - now)} more)`;
  return [`[thread ${thread}] fact `, { name: key }, ` #${seq} from `, { name: by.name }, left];
}
