import { HOUR } from "../platform/duration.ts";

const MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
const WEEKDAYS = ["sun", "mon", "tue", "wed", "thu", "fri", "sat"];
// The time that is named may have just passed: it has no seconds, and the text may be read a little later.
const GRACE_MS = HOUR / 6;

const DATE = String.raw`(?<month>${MONTHS.join("|")})\w* (?<day>\d\d?)(?:st|nd|rd|th)?(?:,? (?<year>\d{4}))?`;
const WEEKDAY = String.raw`(?<weekday>${WEEKDAYS.join("|")})\w*`;
const CLOCK = String.raw`(?<hour>1[0-2]|0?[1-9])(?::(?<minute>[0-5]\d))?\s?(?<half>[ap])m\b`;
const RESET = String.raw`\b(?:resets|try again) (?:at |on )?(?:(?:${DATE}|${WEEKDAY}),? (?:at )?)?${CLOCK}`;

/**
 * When a limit lifts, by a text such as `resets 3:53am` or `try again at Jan 3rd, 2027 3:50 AM`. The programs all name
 * the machine's local time, so a zone after it is not read.
 */
export function resetTimeIn(text: string, now: number): number | undefined {
  const found = new RegExp(RESET, "i").exec(text.toLowerCase())?.groups;
  if (!found) return undefined;
  const { month, day, year, weekday, hour, minute = "0", half } = found;
  const clock = [Number(hour) % 12 + (half === "p" ? 12 : 0), Number(minute)] as const;
  const earliest = new Date(now - GRACE_MS);
  const thisYear = earliest.getFullYear();
  const candidates = month
    ? (year ? [Number(year)] : [thisYear, thisYear + 1])
      .map((each) => new Date(each, MONTHS.indexOf(month), Number(day), ...clock))
    : Array.from(
      { length: 8 },
      (_, days) => new Date(thisYear, earliest.getMonth(), earliest.getDate() + days, ...clock),
    )
      .filter((date) => !weekday || WEEKDAYS[date.getDay()] === weekday);
  return candidates.find((date) => date >= earliest)?.getTime();
}
