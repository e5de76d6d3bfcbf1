import assert from "node:assert/strict";
import { resetTimeIn } from "../../src/harnesses/reset_time.ts";

// A Tuesday.
const NOW = new Date(2026, 11, 29, 14, 30, 20).getTime();

Deno.test("a reset time is the next such local time", () => {
  const cases: [string, [number, number, number, number, number] | undefined][] = [
    ["You've hit your 5-hour limit · resets 3:53pm (UTC)", [2026, 11, 29, 15, 53]],
    ["resets 3am (Europe/Berlin)", [2026, 11, 30, 3, 0]],
    ["resets 12am", [2026, 11, 30, 0, 0]],
    ["resets 12:15pm", [2026, 11, 30, 12, 15]],
    ["Access resets at 2:30\u202fPM PST.", [2026, 11, 29, 14, 30]],
    ["resets Mon 9:00am", [2027, 0, 4, 9, 0]],
    ["resets Jan 2, 9am", [2027, 0, 2, 9, 0]],
    ["resets Dec 31 at 9am", [2026, 11, 31, 9, 0]],
    ["or try again at Jan 3rd, 2027 3:50 AM.", [2027, 0, 3, 3, 50]],
    ["it failed at 3pm; try again later", undefined],
    ["resets 25pm", undefined],
  ];
  for (const [text, time] of cases) assert.equal(resetTimeIn(text, NOW), time && new Date(...time).getTime(), text);
});
