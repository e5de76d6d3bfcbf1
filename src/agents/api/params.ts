import * as v from "valibot";
import { MUX_NAMES } from "../../panes/adapters.ts";
import { BusError } from "../../platform/errors.ts";
import { MAX_NAME } from "../../platform/limits.ts";
import type { ResultRequest } from "../answers/result.ts";
import type { Report } from "../registry/agent.ts";
import { FAILURE_KINDS } from "../registry/failure.ts";
import { stateName } from "../registry/states.ts";
import type { WaitRequest } from "../waits/wait_rules.ts";

/** Which events a subscriber wants. */
export interface Subscription {
  id?: string | null;
  state?: string | null;
}

// The end of the year 9999. A later time is most likely in milliseconds.
const LAST_SECOND = 253_402_300_799;

const text = v.nullish(v.string());
const texts = v.nullish(v.array(v.string()));
const flag = v.pipe(v.optional(v.unknown(), false), v.transform(Boolean));
const short = v.pipe(v.string(), v.maxLength(MAX_NAME));

const REPORT = v.object({
  id: v.pipe(v.string(), v.nonEmpty()),
  state: text,
  message: text,
  agent: text,
  pane: text,
  cwd: text,
  session: text,
  place: v.nullish(
    v.object({ host: short, mux: v.picklist(MUX_NAMES), socket: short, instance: short, id: short }),
  ),
  process: v.optional(v.object({ pid: v.number(), started: short, space: short })),
  namesake_of: v.optional(short),
  if_position: v.optional(v.number()),
  failure: v.nullish(v.picklist([...FAILURE_KINDS, ""])),
  resets_at: v.nullish(v.pipe(v.number(), v.minValue(0), v.maxValue(LAST_SECOND))),
  lead: v.optional(short),
  spawned: v.optional(v.boolean()),
  stopped: v.optional(v.boolean()),
});
const RESERVED = ["id", "agent", "cwd", "lead", "spawned"] as const;
const RESERVE = v.object({ ...v.pick(REPORT, RESERVED).entries, replaces: v.optional(v.number()) });
const LOOKUP = v.object({ id: text, detail: flag });
const RESULT = v.object({ id: REPORT.entries.id, since: v.optional(v.number()), prompt: v.optional(v.string()) });
const SUBSCRIBE = v.object({ id: text, state: text });
const WAIT = v.object({
  id: text,
  ids: texts,
  prefix: text,
  state: text,
  states: texts,
  timeout_ms: v.nullish(v.pipe(v.number(), v.minValue(0))),
  edge: flag,
  all: flag,
  except: v.optional(v.array(v.string())),
  since: v.optional(v.number()),
  prompt: v.optional(v.string()),
});

/** The parameters of `agent.report`. */
export function reportParams(params: unknown): Report {
  const { if_position: ifPosition, namesake_of: namesakeOf, failure: kind, resets_at, ...report } = parse(
    REPORT,
    params,
  );
  const resetsAt = resets_at ? resets_at * 1000 : undefined;
  const failure = kind ? { kind, resetsAt } : kind === "" ? null : undefined;
  return { ...report, ifPosition, namesakeOf, failure };
}

/** The parameters of `agent.reserve`. `replaces` is the journal position of the old record's last report. */
export function reserveParams(params: unknown): Pick<Report, typeof RESERVED[number]> & { replaces?: number } {
  return parse(RESERVE, params);
}

/** The parameters of `agent.result`. */
export function resultParams(params: unknown): ResultRequest {
  return parse(RESULT, params);
}

/** The parameters of the methods that look up agents. `detail` asks for what muxbus adds to a record too. */
export function lookupParams(params: unknown): { id: string; detail: boolean } {
  const { id, detail } = parse(LOOKUP, params);
  return { id: id ?? "", detail };
}

/** The parameters of `subscribe`. */
export function subscribeParams(params: unknown): Subscription {
  return parse(SUBSCRIBE, params);
}

/** The parameters of `wait`. A list wins over the single value of the same name. */
export function waitParams(params: unknown): WaitRequest {
  const { id, ids, prefix, state, states, timeout_ms, ...rest } = parse(WAIT, params);
  const request = {
    ids: ids?.length ? ids : id ? [id] : [],
    prefix: prefix || undefined,
    states: (states?.length ? states : state ? [state] : []).map(stateName),
    timeoutMs: timeout_ms ?? 0,
    ...rest,
  };
  if ((request.ids.length > 0 || request.prefix) && request.states.length > 0) return request;
  throw new BusError("invalid_params", "a wait needs an id or a prefix, and a state");
}

function parse<Schema extends v.GenericSchema>(schema: Schema, params: unknown): v.InferOutput<Schema> {
  const result = v.safeParse(schema, params ?? {}, { abortEarly: true });
  if (result.success) return result.output;
  const [issue] = result.issues;
  throw new BusError("invalid_params", `${v.getDotPath(issue) ?? "params"}: ${issue.message}`);
}
