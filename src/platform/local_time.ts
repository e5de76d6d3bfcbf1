// Written out by hand because the first use of Intl costs more than a whole command.

function two(value: number): string {
  return String(value).padStart(2, "0");
}

/** `HH:MM` in local time. */
export function formatClock(at: number): string {
  const date = new Date(at);
  return `${two(date.getHours())}:${two(date.getMinutes())}`;
}

/** `HH:MM:SS` in local time. */
export function formatClockSeconds(at: number): string {
  return `${formatClock(at)}:${two(new Date(at).getSeconds())}`;
}

/** `YYYY-MM-DD` in local time. */
export function formatDay(at: number): string {
  const date = new Date(at);
  return `${String(date.getFullYear()).padStart(4, "0")}-${two(date.getMonth() + 1)}-${two(date.getDate())}`;
}

/** `YYYY-MM-DD HH:MM` in local time. */
export function formatDateTime(at: number): string {
  return `${formatDay(at)} ${formatClock(at)}`;
}

/** `HH:MM` in local time, with the date in front unless that is the day of `now`. */
export function formatMoment(at: number, now: number): string {
  return formatDay(at) === formatDay(now) ? formatClock(at) : formatDateTime(at);
}

/** RFC 3339 in whole seconds, with the local offset. */
export function formatRfc3339(at: number): string {
  const east = -Math.round(new Date(at).getTimezoneOffset());
  const size = Math.abs(east);
  const offset = east === 0 ? "Z" : `${east < 0 ? "-" : "+"}${two(Math.floor(size / 60))}:${two(size % 60)}`;
  return `${formatDay(at)}T${formatClockSeconds(at)}${offset}`;
}
