import * as v from "valibot";
import { postAndDeliver } from "../../ops/threads/deliver.ts";
import { listFacts } from "../../ops/threads/facts.ts";
import { messageJson, threadJson } from "../../ops/threads/json.ts";
import { closeThread, newThread, removeThread, reopenThread } from "../../ops/threads/lifecycle.ts";
import { listThreads } from "../../ops/threads/list.ts";
import { readLog } from "../../ops/threads/log.ts";
import { listOutbox, mentionJson } from "../../ops/threads/outbox.ts";
import { retract as withdraw } from "../../ops/threads/retract.ts";
import { whoAmI, whoAmIJson } from "../../ops/threads/whoami.ts";
import { linearPattern } from "../../platform/linear_pattern.ts";
import { type Method, operationMethod } from "./method.ts";
import { DEFAULT_PID, duration, durationIn, integer, invalidParams, SWITCH, TEXT, WORD, WORDS } from "./params.ts";

const POSTING = { text: TEXT, thread: v.optional(WORD) };

/** Posts a note, and makes the first attempt at its mentions. */
export const post: Method = operationMethod(POSTING, async (context, params) => ({
  type: "posted",
  ...messageJson((await postAndDeliver(context, { ...params, kind: "note" })).message),
}));

/** Posts an event or states a fact, and makes the first attempt at its mentions. */
export const event: Method = operationMethod(
  { ...POSTING, key: v.optional(WORD), ...duration("ttl") },
  async (context, params) => {
    const posted = await postAndDeliver(context, { ...params, kind: "event", ttl: durationIn(params, "ttl") });
    return { type: "posted", ...messageJson(posted.message) };
  },
);

/** Lists the facts that stand. */
export const facts: Method = operationMethod(
  { thread: v.optional(WORD), all: v.optional(SWITCH) },
  async (context, params) => ({ type: "facts", facts: (await listFacts(context, params)).map(messageJson) }),
);

/** Withdraws a fact by its key, or an event or an ask by its number. */
export const retract: Method = operationMethod(
  { key: v.optional(WORD), seq: v.optional(integer(0)), why: v.optional(TEXT), thread: v.optional(WORD) },
  async (context, { key, seq, ...params }) => {
    if ((key === undefined) === (seq === undefined)) throw invalidParams("give either key or seq");
    const { withdrawal } = await withdraw(context, { ...params, target: seq ?? key! });
    return { type: "retracted", ...messageJson(withdrawal) };
  },
);

/** Reads a thread. */
export const log: Method = operationMethod({
  ...duration("since"),
  limit: v.optional(integer()),
  kind: v.optional(v.union([v.pipe(WORD, v.transform(splitAtCommas)), WORDS], "must be a string or a list of strings")),
  grep: v.optional(WORD),
  unread: v.optional(SWITCH),
  thread: v.optional(WORD),
  all: v.optional(SWITCH),
}, async (context, params, client) => {
  const messages = await readLog(context, {
    ...params,
    since: durationIn(params, "since"),
    kinds: params.kind,
    grep: params.grep === undefined ? undefined : linearPattern(params.grep),
    // The cursor must not move for a client that has left.
    show: () => client.requirePresent(),
  });
  return { type: "messages", messages: messages.map(messageJson) };
});

function splitAtCommas(text: string): string[] {
  return text.split(",").map((part) => part.trim()).filter(Boolean);
}

/** Lists the open threads, or the closed ones. */
export const list: Method = operationMethod({ closed: v.optional(SWITCH) }, async (context, params) => ({
  type: "threads",
  threads: (await listThreads(context, params)).map(threadJson),
}));

/** Makes a thread. */
export const create: Method = operationMethod({ id: WORD, about: v.optional(WORD) }, async (context, params) => ({
  type: "created",
  ...threadJson(await newThread(context, params)),
}));

/** Closes a thread. */
export const close: Method = operationMethod({ id: WORD }, async (context, params) => ({
  type: "closed",
  ...threadJson(await closeThread(context, params)),
}));

/** Opens a closed thread again. */
export const reopen: Method = operationMethod({ id: WORD }, async (context, params) => ({
  type: "reopened",
  ...threadJson(await reopenThread(context, params)),
}));

/** Deletes a thread. */
export const remove: Method = operationMethod({ id: WORD, force: v.optional(SWITCH) }, async (context, params) => ({
  type: "removed",
  ID: params.id,
  Messages: await removeThread(context, params),
}));

/** Lists the mentions that have not arrived. */
export const outbox: Method = operationMethod({}, async (context) => ({
  type: "mentions",
  mentions: (await listOutbox(context)).map(mentionJson),
}));

/** Shows who the client writes and claims as. */
export const whoami: Method = operationMethod({}, async (context, params) => {
  const { identity } = await whoAmI(context, params);
  const pidSource = params.pid === DEFAULT_PID ? "the socket's default" : "the request";
  return { type: "identity", ...whoAmIJson({ identity, nameSource: "the request", pidSource }) };
});
