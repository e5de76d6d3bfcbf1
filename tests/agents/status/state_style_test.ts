import assert from "node:assert/strict";
import { FAILURE_STYLE, type Shown, stateLabel, stateRank } from "../../../src/agents/status/state_style.ts";
import { summarize } from "../../../src/agents/status/summary.ts";

const now = new Date(2026, 0, 15, 12).getTime();
const at = (day: number, hour: number) => new Date(2026, 0, day, hour).getTime() / 1000;
const IN_ORDER: [Shown, string][] = [
  [{ state: "gone", failure: "crash" }, "crash (gone)"],
  [{ state: "done", failure: "error" }, "error"],
  [{ state: "done", failure: "limit", resets_at: at(16, 9) }, "limit (until 2026-01-16 09:00)"],
  [{ state: "done", failure: "limit", resets_at: at(15, 15) }, "limit (until 15:00)"],
  [{ state: "ended", failure: "limit", resets_at: at(15, 3) }, "limit (ended, lifted 03:00)"],
  [{ state: "blocked" }, "blocked"],
  [{ state: "done" }, "done"],
  [{ state: "my own" }, "my own"],
];
const agents = IN_ORDER.map(([agent]) => agent);

Deno.test("failures come first, in words and a colour of their own", () => {
  assert.deepEqual(agents.map(stateRank), [0, 1, 2, 2, 2, 3, 7, 10]);
  for (const [agent, text] of IN_ORDER) {
    const label = stateLabel(agent, now);
    assert.deepEqual([label.text, label.style === FAILURE_STYLE], [text, Boolean(agent.failure)]);
  }
});

Deno.test("a summary never counts a failure as done", () => {
  assert.equal(
    summarize(agents, 0, now).map(({ text }) => text).join(" · "),
    "1 crashed · 1 failed · 3 at limit until 15:00 · 1 blocked · 1 done",
  );
});
