import assert from "node:assert/strict";
import * as fc from "fast-check";
import { FAILURE_KINDS } from "../../src/agents/registry/failure.ts";
import { widthOf } from "../../src/board/line.ts";
import { shortNames } from "../../src/board/names.ts";
import { formatClock } from "../../src/platform/local_time.ts";
import { agent, failed, herd, hold, message, NOW, View } from "./states.ts";

const LARGE = { columns: 160, rows: 48 };
const RESET = NOW + 60_000;
const BUSY_BUS = {
  leases: { holds: ["db", "browser", "port", "gpu"].map((name) => hold(name, "w01", 90_000)), queue: [] },
  log: { thread: "global", messages: Array.from({ length: 50 }, (_, n) => message(n + 100, "chat")), earlier: 0 },
};
const ASKS = [message(1, "drop the table?", "ask", "w01"), message(2, "ship it?", "ask", "w02")];
const MIXED = [
  ...herd(9),
  ...["d1", "d2", "d3"].map((id) => agent(id, "done")),
  ...["e1", "e2", "e3", "e4", "e5"].map((id, n) => agent(id, n % 2 ? "ended" : "gone")),
  ...["b1", "b2", "b3", "b4"].map((id) => agent(id, "blocked", `Bash: make ${id}`)),
  failed("c1", "crash", "its pane has gone"),
  failed("f1", "error", "error: API Error: 500"),
  failed("l1", "limit", "limit: out of tokens", RESET / 1000),
  failed("l2", "limit"),
];

Deno.test("with 25 agents at 80x24, all that needs the person is on the first screen, and above the rest", () => {
  const view = new View({ agents: MIXED, asks: ASKS, ...BUSY_BUS });
  assert.equal(MIXED.length, 25);
  const expected = [
    /NEEDS YOU 10 /,
    /✗ c1 +crash .*its pane has gone/,
    /✗ f1 +error +5s +API Error: 500/,
    new RegExp(`✗ l1 +limit .*until .*${formatClock(RESET)} · out of tokens`),
    /✗ l2 +limit/,
    ...["b1", "b2", "b3", "b4"].map((id) => new RegExp(`! ${id} +blocked .*Bash: make ${id}`)),
    /\? w01 +asks .*drop the table\?/,
    /\? w02 +asks .*ship it\?/,
    /AGENTS/,
  ];
  expected.forEach((pattern, row) => assert.match(view.rows[row + 1]!, pattern));
  assert.doesNotMatch(view.text, /● e\d/);
  // It stays there while the person looks through the other agents.
  assert.match(view.press("G").text, /NEEDS YOU 10 [^]*ship it\?[^]*▸ +\+ 5 dead/);
});

Deno.test("however many of 25 agents fail, 15 dialogs and asks fit at 80x24 with every failure counted", () => {
  const failures = fc.array(fc.constantFrom(...FAILURE_KINDS), { maxLength: 25, size: "max" });
  fc.assert(
    fc.property(failures, fc.nat(13), (kinds, most) => {
      const blocked = herd(Math.min(most, 25 - kinds.length)).map(({ id }) => agent(`b${id}`, "blocked"));
      const others = herd(25 - kinds.length - blocked.length);
      const agents = [...others, ...blocked, ...kinds.map((kind, n) => failed(`f${n}`, kind))];
      const { text } = new View({ agents, asks: ASKS, ...BUSY_BUS });
      assert.equal(text.match(/^...[!?] /gm)!.length, blocked.length + ASKS.length, text);
      const counts = [...text.matchAll(/^...(?:✗ |\+ (\d+) )/gm)].map(([, count = 1]) => Number(count));
      assert.equal(counts.reduce((sum, count) => sum + count, 0), kinds.length, text);
    }),
    { seed: 15, numRuns: 100 },
  );
});

Deno.test("after a lost server one row resumes all, and a queue that does not fit says so", () => {
  const view = new View({ agents: herd(25).map(({ id }) => failed(id, "crash")) });
  assert.match(view.press("R").text, /\+ 25 crashed[^]*Resume all 25 crashed\?/);
  assert.deepEqual(view.press("y").actions, [{ type: "resume", agents: herd(25).map(({ id }) => id) }]);
  assert.match(view.press("o").text, /▸ +- 25 crashed.*\n.*✗ w01/);
  assert.match(new View({ agents: herd(25).map(({ id }) => agent(id, "blocked")) }).text, /NEEDS YOU 1-20 of 25/);
});

Deno.test("at 160x48 every live agent shows with a long message, and no empty panel stands beside another", () => {
  const long = `${"word ".repeat(20)}end`;
  const agents = MIXED.map((each) => ({ ...each, message: long }));
  const result = { agent: "c1", text: "the last answer\n".repeat(9), notes: [] };
  const quiet = new View({ agents, result }, LARGE);
  assert.equal(quiet.text.match(/^...[✗!●] .*word end/gm)!.length, 20);
  assert.doesNotMatch(quiet.text, /│/);
  assert.match(new View({ agents, result, ...BUSY_BUS }, LARGE).text, /ANSWER c1 .* │ +HOLDS 4/);
});

Deno.test("agents that report keep their rows, and a search finds the dead", () => {
  const view = new View({ agents: MIXED }, LARGE);
  const before = view.text;
  assert.equal(
    view.change({ agents: MIXED.toReversed().sort((a, b) => a.state.length - b.state.length) }).text,
    before,
  );
  assert.match(view.press("/", "e", "3").text, /● e3 +gone/);
});

Deno.test("names lose what they share, and keep what tells them apart", () => {
  const labels = (width: number, ...names: string[]) => [...shortNames(names, width).values()];
  assert.deepEqual(labels(20, "acme/shop/dev", "acme/api/dev"), ["acme/shop/dev", "acme/api/dev"]);
  const team = ["shop/checkout-review", "shop/cart-dev", "api/orders-dev", "api/auth-dev", "docs/orders-dev"];
  assert.deepEqual(
    labels(17, "lead", ...team.map((name) => `acme/${name}`)),
    ["lead", "…checkout-review", "…shop/cart-dev", "…api/orders-dev", "…api/auth-dev", "…docs/orders-dev"],
  );
  assert.deepEqual(labels(12, "alpha-integration-worker", "beta-integration-worker"), ["alpha-integ…", "beta-integr…"]);
  assert.deepEqual(labels(8, "翻訳/担当者その一", "翻訳/担当者その二"), ["…その一", "…その二"]);
  assert.deepEqual(labels(14, "integrationtestworker1", "integrationtestworker2"), ["…estworker1", "…estworker2"]);
});

Deno.test("no two names get one label, and names of ordinary words fit", () => {
  const word = fc.constantFrom("work", "shop", "checkout", "frontend", "reviewer", "翻訳", "1", "12");
  const name = fc.array(word, { minLength: 1, maxLength: 6 }).map((words) => words.join("/"));
  fc.assert(
    fc.property(fc.uniqueArray(name, { maxLength: 25 }), fc.integer({ min: 8, max: 40 }), (names, width) => {
      assert.equal(new Set(shortNames(names, width).values()).size, names.length);
      const workers = names.map((_, n) => `${names[0]}/worker-${n}`);
      for (const label of shortNames(workers, width).values()) assert.ok(widthOf(label) <= width, label);
    }),
    { seed: 15 },
  );
});

Deno.test("the end of a command that the selected row cuts off shows below it, even on a full screen", () => {
  const long = agent("b0", "blocked", `Bash: ${"make all; ".repeat(9)}rm -rf build`);
  const screen = { agent: "b0", text: "a row\n".repeat(20), menu: { options: [] } };
  const view = new View({ agents: [long, ...MIXED], asks: ASKS, ...BUSY_BUS, screen, selected: "agent b0" });
  assert.match(view.text, /ship it\?[^]*AGENTS .* 5 dead[^]*rm -rf build/);
});
