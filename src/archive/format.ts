// The export format, which docs/data.md describes. One schema both writes and reads it, so the two agree on
// the fields and their order, and nothing private to the store gets out.
import * as v from "valibot";
import { MAX_EVENT_BELIEFS, MAX_FACT_BELIEFS } from "../agents/registry/beliefs.ts";
import { FAILURE_KINDS } from "../agents/registry/failure.ts";
import { MUX_NAMES } from "../panes/adapters.ts";
import { paneKey } from "../panes/pane.ts";
import { byteLength, MAX_BODY, MAX_NAME } from "../platform/limits.ts";
import { MAX_FACT_KEY } from "../threads/facts/key.ts";
import { ENDED, KINDS } from "../threads/message.ts";
import { slug } from "../threads/thread.ts";

/** The version of the format that this release writes, and the newest that it reads. */
export const EXPORT_VERSION: number = 1;

/** The highest seq that a file may hold. */
export const MAX_SEQ: number = 1e9;

const MAX_DETAIL = 4096;
// A pane is part of a store's key, which holds 2 KiB.
const MAX_KEY = 1800;
const RFC_3339 = /^(\d{4}-\d\d-\d\d)[T ]\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:?\d\d)$/i;

type Text = v.GenericSchema<string>;

/** A text of up to `limit` bytes. */
export function limitedText(limit: number): Text {
  return v.pipe(
    v.string(),
    v.transform((text) => text.toWellFormed()),
    v.check((text) => text.length * 3 <= limit || byteLength(text) <= limit, `is over the limit of ${limit} bytes`),
  );
}

/** A time in RFC 3339, read as epoch milliseconds. */
export const TIME: v.GenericSchema<string, number> = v.pipe(
  v.string(),
  v.check(isTime, "is not a time like 2026-01-15T12:00:00Z"),
  v.transform(Date.parse),
);

/** The number of a message. */
export const SEQ: v.GenericSchema<number> = v.pipe(v.number(), v.integer(), v.minValue(1), v.maxValue(MAX_SEQ));

/** The id of a thread. */
export const THREAD_ID: Text = v.pipe(
  limitedText(MAX_NAME),
  v.check((id) => id !== "" && id === slug(id), "is not a thread id: use lowercase letters, digits and single hyphens"),
);

// `Date.parse` takes February 30 for a day in March.
function isTime(text: string): boolean {
  const day = RFC_3339.exec(text)?.[1];
  return day !== undefined && Date.parse(text) >= 0 && new Date(day).getUTCDate() === Number(day.slice(8));
}

// deno-lint-ignore explicit-function-return-type -- the types of the records are inferred from it
function schemaOf<I, O>(time: v.GenericSchema<I, O>, text: (limit: number) => Text, seq: v.GenericSchema<number>) {
  const [name, detail, body] = [text(MAX_NAME), text(MAX_DETAIL), text(MAX_BODY)];
  const whole = v.pipe(v.number(), v.safeInteger(), v.minValue(0));
  const process = v.object({ pid: whole, started: name, space: name });
  const paneRef = v.pipe(
    v.object({ host: name, mux: v.picklist(MUX_NAMES), socket: detail, instance: name, id: name }),
    v.check((ref) => byteLength(paneKey(ref)) <= MAX_KEY, `is over the limit of ${MAX_KEY} bytes`),
  );
  const identity = v.object({
    name,
    job: detail,
    run: detail,
    pid: detail,
    host: v.optional(name),
    pane: v.optional(paneRef),
    paneProcess: v.optional(name),
  });
  const message = {
    seq,
    thread: THREAD_ID,
    at: time,
    kind: v.picklist(KINDS),
    by: identity,
    body,
    resource: v.optional(detail),
    expiresAt: v.optional(time),
    answers: v.optional(seq),
    byAgent: v.optional(v.boolean()),
    key: v.optional(v.pipe(text(MAX_FACT_KEY), v.nonEmpty("is empty"))),
    ends: v.optional(seq),
    broke: v.optional(identity),
    bermudaSeq: v.optional(seq),
  };
  const position = v.optional(v.object({ at: time, seq }));
  const field = v.nullable(body);
  return v.variant("type", [
    v.object({
      type: v.literal("muxbus-export"),
      version: v.literal(EXPORT_VERSION),
      lastSeq: v.union([v.literal(0), seq]),
    }),
    v.object({
      type: v.literal("thread"),
      id: THREAD_ID,
      about: body,
      createdAt: time,
      closedAt: v.optional(time),
      workspace: v.optional(paneRef),
      linked: v.optional(v.boolean()),
    }),
    v.object({ type: v.literal("message"), ...message }),
    v.object({
      type: v.literal("cursor"),
      thread: THREAD_ID,
      reader: name,
      read: v.object({ claim: position, release: position, event: position, ask: position, note: position }),
    }),
    v.object({
      type: v.literal("agent"),
      id: v.pipe(name, v.nonEmpty("is empty")),
      state: v.pipe(name, v.nonEmpty("is empty")),
      message: field,
      agent: field,
      pane: field,
      cwd: field,
      session: field,
      updated: time,
      place: v.optional(paneRef),
      process: v.optional(process),
      hooked: v.optional(v.boolean()),
      namesakeOf: v.optional(name),
      formerIds: v.optional(v.pipe(v.array(name), v.maxLength(100))),
      failure: v.optional(v.object({ kind: v.picklist(FAILURE_KINDS), at: time, resetsAt: v.optional(time) })),
      lead: v.optional(name),
      spawned: v.optional(v.literal(true)),
      stopped: v.optional(v.literal(true)),
      dead: v.optional(v.literal(true)),
      told: v.optional(v.object({
        facts: v.pipe(v.array(v.object({ seq, expiresAt: v.optional(time) })), v.maxLength(MAX_FACT_BELIEFS)),
        events: v.pipe(v.array(seq), v.maxLength(MAX_EVENT_BELIEFS)),
      })),
    }),
    v.object({
      type: v.literal("alias"),
      name,
      place: paneRef,
      process: v.optional(process),
      fromShell: v.boolean(),
      at: time,
    }),
    v.object({
      type: v.literal("hold"),
      resource: v.pipe(name, v.nonEmpty("is empty")),
      holder: identity,
      why: body,
      thread: THREAD_ID,
      token: seq,
      slot: v.pipe(whole, v.minValue(1)),
      slots: v.pipe(whole, v.minValue(1)),
      since: time,
      claimedAt: time,
      ttl: v.pipe(v.number(), v.minValue(0)),
      expiresAt: v.optional(time),
      run: v.optional(v.object({
        id: name,
        wrapper: v.optional(process),
        command: v.optional(process),
        renews: v.optional(v.boolean()),
      })),
      whileAlive: v.optional(
        v.object({ processes: v.pipe(v.array(process), v.maxLength(16)), agent: v.optional(name) }),
      ),
    }),
    v.object({
      type: v.literal("ask"),
      message: v.object(message),
      notified: v.pipe(v.array(name), v.maxLength(100)),
    }),
    v.object({ type: v.literal("answer"), ask: seq, message: v.object(message) }),
    v.object({
      type: v.literal("fact"),
      message: v.object({ ...message, body: detail }),
      ending: v.optional(v.object({
        how: v.picklist(ENDED),
        at: time,
        seq: v.optional(seq),
        by: v.optional(identity),
        why: v.optional(detail),
      })),
      team: v.optional(v.object({ author: name, leads: v.pipe(v.array(name), v.maxLength(100)) })),
    }),
    v.object({
      type: v.literal("mention"),
      seq,
      thread: THREAD_ID,
      author: name,
      // The mention of an answer quotes the question too.
      body: text(MAX_BODY + MAX_DETAIL),
      recipient: v.object({
        address: text(MAX_KEY + 10),
        name,
        agent: v.optional(name),
        place: v.optional(paneRef),
        fromShell: v.optional(v.boolean()),
      }),
      postedAt: time,
      dueAt: time,
      reason: v.optional(detail),
      takenAt: v.optional(time),
      expiresAt: v.optional(time),
      event: v.optional(v.object({ key: message.key, expiresAt: v.optional(time) })),
    }),
    v.object({ type: v.literal("end"), records: whole }),
  ]);
}

/** One line of an export, with its times in epoch milliseconds. */
export type Item = v.InferOutput<ReturnType<typeof schemaOf<string, number>>>;

/** The lines of one type. */
export type ItemOf<T extends Item["type"]> = Extract<Item, { type: T }>;

/** The schema that checks a parsed line of an export. */
export function itemSchema(): v.GenericSchema<unknown, Item> {
  return schemaOf(TIME, limitedText, SEQ);
}

/** Makes the function that writes a line. It applies no limits to texts: a backup takes whatever is stored. */
export function itemFormatter(): (item: Item) => string {
  const time = v.pipe(v.number(), v.transform((at) => new Date(at).toISOString()));
  const schema = schemaOf(time, () => limitedText(Infinity), v.number());
  // JSON escapes the C0 controls but not these, which some terminals obey and some editors take for line ends.
  const escape = (char: string): string => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return (item) => JSON.stringify(v.parse(schema, item)).replace(/[\x7f-\x9f\u2028\u2029]/g, escape);
}
