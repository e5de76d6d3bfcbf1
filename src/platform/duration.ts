import { BusError } from "./errors.ts";

/** Milliseconds in a second. */
export const SECOND: number = 1000;
/** Milliseconds in a minute. */
export const MINUTE: number = 60_000;
/** Milliseconds in an hour. */
export const HOUR: number = 3_600_000;
/** Milliseconds in a day. */
export const DAY: number = 86_400_000;

const UNITS: Record<string, number> = {
  ns: 1e-6,
  us: 1e-3,
  "µs": 1e-3,
  "μs": 1e-3,
  ms: 1,
  s: SECOND,
  m: MINUTE,
  h: HOUR,
  d: DAY,
  w: 7 * DAY,
};
const PART = /(\d+(?:\.\d*)?|\.\d+)\s*(ns|[uµμ]s|ms|[smhdw])\s*/gy;
const BARE_NUMBER = /^[+-]?(\d+(\.\d*)?|\.\d+)$/;
const LONGEST = 36_500 * DAY;

/** Milliseconds in a duration such as `90s`, `1h30m`, `1.5h` or `7d`. It may be negative. */
export function parseDuration(text: string): number {
  const trimmed = text.trim().toLowerCase();
  const unsigned = trimmed.replace(/^[+-]/, "");
  if (unsigned === "0") return 0;
  let total = 0;
  let read = 0;
  for (const [part, amount, unit] of unsigned.matchAll(PART)) {
    total += Number(amount) * (UNITS[unit ?? ""] ?? 0);
    read += part.length;
  }
  if (read === 0 || read < unsigned.length) {
    throw new BusError("usage", `"${text}" is not a duration`, {
      hint: "write a number and a unit, like 90s, 20m, 1h30m or 7d",
    });
  }
  const ms = wholeMilliseconds(total, text);
  return trimmed.startsWith("-") && ms > 0 ? -ms : ms;
}

/** Milliseconds in a bare number of seconds (`600`, `0.5`) or in a duration (`10m`). */
export function parseSeconds(text: string): number {
  return parseDuration(BARE_NUMBER.test(text.trim()) ? `${text.trim()}s` : text);
}

function wholeMilliseconds(ms: number, text: string): number {
  if (ms > LONGEST) throw new BusError("usage", `"${text}" is too long a time`, { hint: "stay under 100 years" });
  // Zero means "no limit" to callers, so a tiny duration must not round down to it.
  return ms > 0 ? Math.max(1, Math.round(ms)) : 0;
}

/** A length of time in its two largest useful units: `200ms`, `45s`, `20m`, `1h30m`, `2d3h`. */
export function formatDuration(ms: number): string {
  if (ms > 0 && Math.ceil(ms) < SECOND) return `${Math.ceil(ms)}ms`;
  const seconds = Math.max(0, Math.round(ms / SECOND));
  if (seconds < 60) return `${seconds}s`;
  const minutes = Math.round(seconds / 60);
  if (minutes < 60) return `${minutes}m`;
  const hours = Math.floor(minutes / 60);
  if (hours < 48) return `${hours}h${minutes % 60 ? `${minutes % 60}m` : ""}`;
  return `${Math.floor(hours / 24)}d${hours % 24 ? `${hours % 24}h` : ""}`;
}

/** An age in its largest unit, rounded down: `5s`, `3m`, `2h`, `1d`. */
export function formatAge(ms: number): string {
  if (ms < MINUTE) return `${Math.max(0, Math.floor(ms / SECOND))}s`;
  if (ms < HOUR) return `${Math.floor(ms / MINUTE)}m`;
  return ms < DAY ? `${Math.floor(ms / HOUR)}h` : `${Math.floor(ms / DAY)}d`;
}
