import assert from "node:assert/strict";
import * as fc from "fast-check";
import { textOf } from "../../src/harnesses/screen.ts";
import { readAnyScreen } from "../../src/harnesses/any_screen.ts";
import { parseScreen } from "../../src/panes/parse_screen.ts";
import { savedScreens } from "../fixtures/screens/store.ts";

const SEEDED = { seed: 9, numRuns: 200 };
const RULE = "─".repeat(40);

const style = fc.array(fc.oneof(fc.nat(110), fc.constantFrom("38;5", "48;2;1", "38:2::9:9:9", "")), { maxLength: 4 })
  .map((codes) => `\x1b[${codes.join(";")}m`);

Deno.test("styles, links and other control sequences never show in a screen's text", async () => {
  const sequence = fc.oneof(style, fc.constantFrom("\x1b]8;;file:///a\x07", "\x1b]8;;\x1b\\", "\x1b[?25l", "\r"));
  const piece = fc.tuple(sequence, fc.string({ unit: fc.constantFrom(..."am[;1 日😀❯") }));
  await fc.assert(
    fc.property(fc.array(fc.array(piece), { minLength: 1 }), (rows) => {
      const { lines } = parseScreen({ text: rows.map((row) => `${row.flat().join("")}\n`).join("") });
      const shown = lines.map((line) => line.map(({ char }) => char).join(""));
      assert.deepEqual(shown, rows.map((row) => row.map(([, text]) => text).join("")));
    }),
    SEEDED,
  );
});

Deno.test("a captured screen that is half drawn, or has the cursor anywhere, is read without failing", async () => {
  const captures = savedScreens().filter(({ size }) => size === "50x20").map(({ capture }) => capture.text);
  const junk = fc.oneof(style, fc.string({ unit: "binary" }), fc.constantFrom(RULE, "\n❯ 1. Yes\n", "\n  ┃\n", "\x1b"));
  const cursor = fc.option(fc.record({ row: fc.nat(30), column: fc.nat(60) }), { nil: undefined });
  await fc.assert(
    fc.property(fc.constantFrom(...captures), fc.nat(), fc.nat(), junk, cursor, (whole, from, to, junk, cursor) => {
      const text = whole.slice(0, from % whole.length) + junk + whole.slice(to % whole.length);
      const screen = parseScreen({ text, cursor });
      const { menu, draft } = readAnyScreen(screen);
      assert.ok(menu === undefined || draft === undefined, "a screen takes either a choice or a text");
      assert.ok(!screen.lines.map(textOf).join("").includes("\x1b"));
    }),
    SEEDED,
  );
});

Deno.test("any words in an input box are read as the draft, whatever a transcript shows above", async () => {
  const word = fc.oneof(fc.stringMatching(/^[!-~]{1,8}$/), fc.constantFrom("1.", "Yes", "日本", "❯", "esc"));
  const line = fc.array(word, { minLength: 1, maxLength: 5 }).map((words) => words.join(" "));
  await fc.assert(
    fc.property(fc.array(line), line, (transcript, draft) => {
      const rows = [...transcript, "", RULE, `❯\u00a0${draft}`, RULE, "  ? for shortcuts"];
      assert.deepEqual(readAnyScreen(parseScreen({ text: `${rows.join("\n")}\n` })), { draft });
    }),
    SEEDED,
  );
});
