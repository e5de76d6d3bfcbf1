import * as v from "valibot";
import { PROVENANCE } from "../../hook/briefing/briefing.ts";
import { describeHolder } from "../../leases/wording.ts";
import { ask } from "../../ops/asks/ask.ts";
import { postAndDeliver } from "../../ops/threads/deliver.ts";
import { listFacts } from "../../ops/threads/facts.ts";
import { readLog } from "../../ops/threads/log.ts";
import { retract } from "../../ops/threads/retract.ts";
import { quotedName } from "../../platform/quoting.ts";
import { describeAnswerer } from "../../threads/asks/asks.ts";
import { seqIn } from "../../threads/facts/key.ts";
import type { Message } from "../../threads/message.ts";
import { CEILING } from "../../threads/reading/window.ts";
import { awaitNews, collectNews, leavesNewsToHooks } from "../news.ts";
import { defineTool, type Tool } from "../tool.ts";
import { allowedWait, count, duration, flag, text, waitFor } from "./arguments.ts";
import { fitted, messageLine, quote } from "./lines.ts";

const THREAD = v.optional(text("A thread other than your own"));

/** The news that hooks would give, and `muxbus thread log`. */
export const NEWS: Tool = defineTool({
  description: "Get your news: mentions, answers, events, facts that have ended and word of your leases. " +
    "Call it before you start work, and now and then during it.",
  args: {
    wait: waitFor("news"),
    recent: v.optional(count("Also show this many of the latest messages in full, newest first")),
    thread: v.optional(text("Take those from this thread, not from all")),
  },
  readOnly: true,
  takesNews: true,
  async run(member, { wait, recent, thread }): Promise<string[]> {
    const { context } = member;
    const wantsLog = recent !== undefined || thread !== undefined;
    const bounds = { since: CEILING.since, limit: recent && Math.min(recent, CEILING.limit) };
    const log = wantsLog ? await readLog(context, { ...bounds, thread, all: !thread }) : undefined;
    const lines = log ? listed(log.toReversed(), "There is no recent message.") : [];
    if (leavesNewsToHooks(member)) return [...lines, "This may be a subagent's call, so the hooks tell the news."];
    const news = wait ? await awaitNews(member, allowedWait(context, wait)) : await collectNews(member);
    return [...lines, ...news.length > 0 ? news : ["No news."]];
  },
});

/** `muxbus thread facts`. */
export const FACTS: Tool = defineTool({
  description: "List the facts that stand, newest first. Your news will say when one of them ends.",
  args: { thread: v.optional(text("Only those of this thread")) },
  readOnly: true,
  run: async ({ context }, args) => listed((await listFacts(context, args)).toReversed(), "No facts stand."),
});

/** `muxbus thread event` and `muxbus thread post`. */
export const POST: Tool = defineTool({
  description: "Tell the other agents of a change. It comes with their news, and @name in it reaches that agent.",
  args: {
    text: text(),
    key: v.optional(text("Makes it a fact, which stands until it is retracted or the key is posted again")),
    ttl: v.optional(duration("The fact ends after this long, such as 2h")),
    note: v.optional(flag("Only for the log and for those it mentions")),
    thread: THREAD,
  },
  async run({ context }, { note, ...args }): Promise<string[]> {
    const kind = note && args.key === undefined ? "note" : "event";
    const { message: { seq, key, thread, ends } } = await postAndDeliver(context, { ...args, kind });
    const what = key === undefined ? kind : `fact ${quotedName(key)}`;
    return [`posted ${what} #${seq} in thread ${thread}${ends === undefined ? "" : `; it replaces #${ends}`}`];
  },
});

/** `muxbus thread retract`. */
export const RETRACT: Tool = defineTool({
  description: "Withdraw a fact, an event or an open ask. Those who were told of it hear that it has ended.",
  args: { target: text("A fact's key, or a message's number"), why: v.optional(text()), thread: THREAD },
  async run({ context }, { target, ...args }): Promise<string[]> {
    const { withdrawn } = await retract(context, { ...args, target: seqIn(target) ?? target });
    return [`withdrew #${withdrawn.seq} in thread ${withdrawn.thread}`];
  },
});

/** `muxbus thread ask`. */
export const ASK: Tool = defineTool({
  description: "Ask a person a question. Unless you wait and it comes in time, the answer comes with your news.",
  args: { text: text(), wait: waitFor("the answer") },
  async run({ context }, args): Promise<string[]> {
    const { question, later, answer } = await ask(context, {
      text: args.text,
      wait: allowedWait(context, args.wait),
      // If the call has just been cancelled, the answer must still come with the news.
      onAnswer: () => context.caller.signal.throwIfAborted(),
    });
    if (!answer) return [`ask ${question.seq} is open in thread ${question.thread}; ${later}`];
    return [`answer by ${describeHolder(answer.by)}, ${describeAnswerer(answer.byAgent)}: ${quote(answer.body)}`];
  },
});

function listed(messages: Message[], ifNone: string): string[] {
  return messages.length > 0 ? [PROVENANCE, ...fitted(messages.map(messageLine))] : [ifNone];
}
