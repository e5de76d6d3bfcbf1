import assert from "node:assert/strict";
import { paintLine, span } from "../../src/board/line.ts";
import { render } from "../../src/board/render.ts";
import { summarize } from "../../src/agents/status/summary.ts";
import { painter } from "../../src/platform/style.ts";
import { agent, DOWN, herd, hold, message, NOW, TAB, View, who } from "./states.ts";

Deno.test("at 80 columns the foot names the keys of the selected row, and ? shows every key", () => {
  const view = new View({ agents: [agent("ada", "blocked"), ...herd(30)] });
  assert.match(view.text, /o dialog +a approve +d deny +p preview +enter jump +S stop *\n.*h history.*\? keys +q quit/);
  assert.match(view.press(DOWN).text, /p preview +enter jump +s send/);
  assert.match(view.press("?").text, /KEYS ━[^]*q, ctrl-c +quit/);
});

Deno.test("a hold shows its countdown and its queue", () => {
  const waiter = { resources: ["db"], slots: 1, wraps: false, inside: [], since: NOW - 5000, expiresAt: NOW + 9000 };
  const leases = {
    holds: [hold("db", "ada", 90_000, "migrate")],
    queue: [{ ...waiter, holder: who("bob"), ticket: 1 }],
  };
  const view = new View({ leases });
  assert.match(view.text, /db +ada#7 +1:30 left +migrate *\n +└ 1 waiting: bob#7/);
  assert.match(view.change({ now: NOW + 31_000 }).text, /0:59 left/);
});

Deno.test("a mention is coloured, and the words around it are not", () => {
  const { state, size } = new View({
    log: { thread: "global", messages: [message(1, "ask @api/dev now")], earlier: 0 },
  });
  const styles = (text: string) => render(state, size).flat().find((part) => part.text === text)!.styles;
  assert.deepEqual([styles("ask "), styles("@api/dev")], [[], ["cyan", "bold"]]);
});

Deno.test("a long ask can be read to its end while it is chosen or answered", () => {
  const asks = [message(3, `${"There is much to say. ".repeat(12)}\nShall I drop the table?`, "ask")];
  assert.doesNotMatch(new View({ agents: [agent("bob", "blocked")], asks }).text, /drop the table/);
  for (const keys of [["r"], ["o"], ["p"], ["p", "r"]]) {
    assert.match(new View({ agents: herd(30), asks }).press(...keys).text, /ASK #3 from ada[^]*drop the table\?/);
  }
});

Deno.test("the focus, the selection and the cursor show without colour", () => {
  const view = new View({ agents: herd(2) });
  assert.match(view.text, /AGENTS 2 ━+\n▸1 ● w01[^]*HOLDS ─/);
  assert.match(view.press(TAB, "m", "x").text, /AGENTS 2 ─[^]*HOLDS ━[^]*> x▏/);
});

Deno.test("the cursor is put right after text whose width terminals may dispute", () => {
  assert.equal(paintLine([span("a "), span("❤️"), span("b")], painter({}, false)), "a \x1b[2X❤️\x1b[5Gb");
});

Deno.test("the summary counts what needs attention, and idle agents only when nothing does", () => {
  const summary = (states: string[], asks: number) =>
    summarize(states.map((state) => agent("x", state)), asks).map(({ text }) => text);
  assert.deepEqual(summary(["working", "idle", "blocked", "blocked"], 1), ["2 blocked", "1 working", "1 ask"]);
  assert.deepEqual(summary(["idle", "ended"], 0), ["1 idle"]);
  assert.deepEqual(summary([], 0), []);
});

Deno.test("an ask whose agent is gone says so", () => {
  const asks = [{ ...message(3, "May I?", "ask"), gone: true }];
  assert.match(new View({ agents: herd(1), asks }).text, /#3 \(asker gone\) May I\?/);
});
