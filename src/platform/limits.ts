import { BusError } from "./errors.ts";

/** The most bytes in a message body, a reason or an agent's record. */
export const MAX_BODY: number = 32 * 1024;

/** The most bytes in an id, a name or a resource. */
export const MAX_NAME: number = 512;

/** The most bytes in a text for `send` or a line on the socket. */
export const MAX_LINE: number = 1024 * 1024;

/** The size of `text` in UTF-8. */
export function byteLength(text: string): number {
  return new TextEncoder().encode(text).length;
}

/** The refusal of an input, called `what`, that is over `limit` bytes. */
export function tooLarge(what: string, limit: number): BusError {
  const size = limit >= MAX_LINE
    ? `${Math.round(limit / MAX_LINE)} MiB`
    : limit >= 1024
    ? `${Math.round(limit / 1024)} KiB`
    : `${limit} bytes`;
  return new BusError("too_large", `${what} is over the limit of ${size}`, {
    hint: limit > MAX_NAME ? "put it in a file and name the file" : "choose a shorter one",
  });
}

/** Returns `text`, or refuses it when it is over `limit` bytes. */
export function withinLimit(what: string, text: string, limit: number): string {
  if (text.length * 3 > limit && byteLength(text) > limit) throw tooLarge(what, limit);
  return text;
}
