import * as v from "valibot";
import type { Context } from "../../ops/context.ts";
import { formatDuration, parseDuration, SECOND } from "../../platform/duration.ts";
import { describeError } from "../../platform/errors.ts";

/** The longest that a call waits. Many clients give a tool up after a minute, and would lose what it then returned. */
export const MAX_WAIT: number = 50 * SECOND;

const MAX_ITEMS = 1000;

type Schema<T> = v.GenericSchema<unknown, T>;

/** A text. JSON can spell half a character, which UTF-8 cannot. */
export function text(description?: string): Schema<string> {
  const plain = v.string("must be a string");
  return v.pipe(
    description ? v.pipe(plain, v.description(description)) : plain,
    v.check((given) => !given.includes("\0"), "must not hold a NUL"),
    v.transform((given) => given.toWellFormed()),
  );
}

/** A list of at least `least` texts. */
export function texts(description: string, least: number = 1): Schema<string[]> {
  return v.pipe(
    v.array(text(), "must be a list of strings"),
    v.description(description),
    v.check((items) => items.length >= least, "is empty"),
    v.check((items) => items.length <= MAX_ITEMS, `has more than ${MAX_ITEMS} items`),
  );
}

/** A whole number from 1 on. */
export function count(description: string): Schema<number> {
  const message = "must be a whole number from 1 on";
  return v.pipe(v.number(message), v.integer(message), v.minValue(1, message), v.description(description));
}

/** True or false. */
export function flag(description: string): Schema<boolean> {
  return v.pipe(v.boolean("must be true or false"), v.description(description));
}

/** A duration as the command line spells it, in milliseconds. */
export function duration(description: string): Schema<number> {
  return v.pipe(
    v.string("must be a duration such as 20m"),
    v.description(description),
    v.rawTransform(({ dataset, addIssue, NEVER }) => {
      try {
        return parseDuration(dataset.value);
      } catch (error) {
        addIssue({ message: `is wrong: ${describeError(error)}` });
        return NEVER;
      }
    }),
  );
}

/** How long to wait, which {@link allowedWait} may shorten. */
export function waitFor(what: string): v.OptionalSchema<Schema<number>, undefined> {
  return v.optional(duration(`Wait this long for ${what}, at most ${formatDuration(MAX_WAIT)}`));
}

/** The part of a wait that fits into one call. */
export function allowedWait({ warn }: Pick<Context, "warn">, asked: number = 0): number {
  if (asked > MAX_WAIT) warn(`one call waits at most ${formatDuration(MAX_WAIT)}`);
  return Math.max(0, Math.min(asked, MAX_WAIT));
}
