// The parameters of the thread methods. Only their types are checked here: the limits are the operations' own.
import * as v from "valibot";
import { parseDuration } from "../../platform/duration.ts";
import { BusError, describeError } from "../../platform/errors.ts";
import { MAX_NAME, withinLimit } from "../../platform/limits.ts";
import { firstChars } from "../../platform/text.ts";

type Schema<T> = v.GenericSchema<unknown, T>;

/**
 * The pid of a client that gives none. An empty one would match every shell of the same name, and one for each
 * connection would keep a client that connects for each request from releasing.
 */
export const DEFAULT_PID: string = "socket";

const MAX_PATH = 4096;
const MAX_QUOTED = 200;

/** The text of a message. JSON can spell half a character, which UTF-8 cannot. */
export const TEXT: Schema<string> = v.pipe(v.string("must be a string"), v.transform((text) => text.toWellFormed()));

/** What a command line takes as one argument. */
export const WORD: Schema<string> = v.pipe(TEXT, v.excludes("\0", "must not hold a NUL"));

/** A list of {@link WORD}s. */
export const WORDS: Schema<string[]> = v.array(WORD, "must be a list of strings");

/** A flag with no value. */
export const SWITCH: Schema<boolean> = v.boolean("must be true or false");

/** A whole number of at least `least`. */
export function integer(least: number = -Infinity): Schema<number> {
  const message = "must be a whole number";
  return v.pipe(v.number(message), v.safeInteger(message), v.minValue(least, `must be at least ${least}`));
}

const DURATION = v.optional(v.string('must be a duration such as "20m"'));
const MILLISECONDS = v.optional(integer());

type DurationEntries<Name extends string> = Record<Name, typeof DURATION> & Record<`${Name}_ms`, typeof MILLISECONDS>;

/** The two spellings of a duration: `NAME` with a flag's text, and `NAME_ms` with a number. */
export function duration<Name extends string>(name: Name): DurationEntries<Name> {
  return { [name]: DURATION, [`${name}_ms`]: MILLISECONDS } as DurationEntries<Name>;
}

/** The milliseconds that either spelling of a {@link duration} gives. */
export function durationIn<Name extends string>(
  params: Partial<Record<NoInfer<Name>, string> & Record<`${NoInfer<Name>}_ms`, number>>,
  name: Name,
): number | undefined {
  const [text, ms] = [params[name], params[`${name}_ms`]] as [string?, number?];
  if (text !== undefined && ms !== undefined) throw invalidParams(`give ${name} or ${name}_ms, not both`);
  try {
    const given = ms === undefined ? text : `${ms}ms`;
    return given === undefined ? undefined : parseDuration(given);
  } catch (error) {
    throw invalidParams(`${name}: ${describeError(error)}`);
  }
}

const CLIENT = {
  as: v.optional(WORD),
  pid: v.optional(
    v.pipe(
      v.union([WORD, integer(1)], "must be a string or a positive whole number"),
      v.transform((pid) => String(pid).trim()),
      v.nonEmpty("is empty"),
    ),
    DEFAULT_PID,
  ),
  cwd: v.optional(v.pipe(WORD, v.startsWith("/", "must be an absolute path"))),
};

/** The parameters in `Entries`, and those that every thread method takes. */
export type Params<Entries extends v.ObjectEntries> =
  & v.InferOutput<v.ObjectSchema<Entries, undefined>>
  & { as?: string; pid: string; cwd?: string };

/** Checks a request's parameters. A null counts as absent. An unknown name is refused, or a mistyped `ttl` would pass. */
export function parseParams<Entries extends v.ObjectEntries>(entries: Entries, params: unknown): Params<Entries> {
  if (typeof (params ?? {}) !== "object" || Array.isArray(params)) throw invalidParams("params must be an object");
  const known = { ...entries, ...CLIENT };
  const given = Object.entries(params ?? {}).filter(([, value]) => value !== null);
  const [unknown] = given.find(([name]) => !Object.hasOwn(known, name)) ?? [];
  if (unknown !== undefined) {
    throw invalidParams(`there is no parameter "${unknown}"`, `this method takes ${Object.keys(known).join(", ")}`);
  }
  const result = v.safeParse(v.object(known, "is missing"), Object.fromEntries(given), { abortEarly: true });
  if (!result.success) throw invalidParams(`${v.getDotPath(result.issues[0])} ${result.issues[0].message}`);
  const parsed = result.output as unknown as Params<Entries>;
  withinLimit("pid", parsed.pid, MAX_NAME);
  withinLimit("cwd", parsed.cwd ?? "", MAX_PATH);
  return parsed;
}

/** The refusal of a request's parameters. */
export function invalidParams(cause: string, hint?: string): BusError {
  return new BusError("invalid_params", firstChars(cause, MAX_QUOTED), { hint });
}
