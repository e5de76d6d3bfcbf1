import { parseDuration, parseSeconds } from "../platform/duration.ts";
import { BusError } from "../platform/errors.ts";
import type { Completion, Flag } from "./definition.ts";

/** A flag with no value. */
export function switchFlag(brief: string): Flag<boolean> {
  return { brief, parse: parseSwitch };
}

function parseSwitch(text: string): boolean {
  const word = text.toLowerCase();
  if (["true", "t", "yes", "y", "on", "1", ""].includes(word)) return true;
  if (["false", "f", "no", "n", "off", "0"].includes(word)) return false;
  throw new BusError("usage", `"${text}" is neither true nor false`);
}

/** A flag with any text. */
export function textFlag(placeholder: string, brief: string, complete?: Completion): Flag<string | undefined> {
  return { placeholder, brief, parse: String, complete };
}

/** A flag with values between commas. */
export function listFlag(placeholder: string, brief: string, complete?: Completion): Flag<string[] | undefined> {
  const parse = (text: string): string[] => [...new Set(text.split(",").map((part) => part.trim()).filter(Boolean))];
  return { placeholder, brief, parse, complete, isList: true };
}

/** A flag with a duration such as `20m`, in milliseconds. It may be negative. */
export function durationFlag(brief: string): Flag<number | undefined> {
  return { placeholder: "DURATION", brief, parse: parseDuration };
}

/** A flag with a number of seconds, or a duration, in milliseconds. */
export function secondsFlag(brief: string): Flag<number | undefined> {
  const parse = (text: string): number => {
    const ms = parseSeconds(text);
    if (ms < 0) throw new BusError("usage", `"${text}" is negative`);
    return ms;
  };
  return { placeholder: "SECONDS", brief, parse };
}

/** A flag with a whole number. */
export function integerFlag(brief: string, least: number = -Infinity): Flag<number | undefined> {
  const parse = (text: string): number => {
    if (!/^[+-]?\d{1,15}$/.test(text.trim())) throw new BusError("usage", `"${text}" is not a whole number`);
    if (Number(text) < least) throw new BusError("usage", `"${text}" is less than ${least}`);
    return Number(text);
  };
  return { placeholder: "N", brief, parse };
}

/** `flag`, which must be given. */
export function required<T>(flag: Flag<T | undefined>): Flag<T> {
  return { ...flag, required: true } as Flag<T>;
}

/** `flag`, which reads as `text` when it is not given. */
export function withDefault<T>(flag: Flag<T | undefined>, text: string): Flag<T> {
  return { ...flag, default: text } as Flag<T>;
}

/** `--json`. */
export const JSON_FLAG: Flag<boolean> = switchFlag("Print JSON");

/** `--as`. */
export const AS_FLAG: Flag<string | undefined> = textFlag("NAME", "Who you are (else $MUXBUS_ID)", "agent");

/** `--thread`. */
export const THREAD_FLAG: Flag<string | undefined> = textFlag(
  "ID",
  "The thread (else $MUXBUS_THREAD, this workspace's, or global)",
  "thread",
);
