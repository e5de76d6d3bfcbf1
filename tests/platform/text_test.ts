import assert from "node:assert/strict";
import * as fc from "fast-check";
import { withinLimit } from "../../src/platform/limits.ts";
import { nearest } from "../../src/platform/nearest.ts";
import { parsePattern } from "../../src/platform/pattern.ts";
import { painter } from "../../src/platform/style.ts";
import { firstChars, oneLine, printable, shellQuote } from "../../src/platform/text.ts";

Deno.test("no control character survives printing, except tabs and line feeds", async () => {
  assert.equal(printable("a\x1b[2J\r\n\tb\r\x9b\u202e日本"), "a\\x1b[2J\n\tb\\x0d\\x9b\\u202e日本");
  await fc.assert(
    fc.property(fc.array(fc.nat(0xff)), (codes) => {
      const text = String.fromCharCode(...codes);
      assert.doesNotMatch(printable(text).replace(/[\t\n]/g, ""), /\p{Cc}/u);
      assert.doesNotMatch(oneLine(text), /\p{Cc}/u);
    }),
    { seed: 1 },
  );
});

Deno.test("cutting text never splits a character", () => {
  assert.equal(firstChars("a😀😀b", 2), "a😀");
});

Deno.test("a quoted word reaches a shell's command unchanged", () => {
  const words = ["", "a b", "it's", "$(x) `y` $z", "*", "~", "a=b", "#", "a\nb", "\\"];
  const { stdout } = new Deno.Command("sh", { args: ["-c", `printf '%s|' ${words.map(shellQuote).join(" ")}`] })
    .outputSync();
  assert.equal(new TextDecoder().decode(stdout), `${words.join("|")}|`);
});

Deno.test("limits count bytes, not characters", () => {
  assert.equal(withinLimit("it", "😀".repeat(128), 512).length, 256);
  assert.throws(() => withinLimit("it", "日".repeat(171), 512), { code: "too_large", message: /512 bytes/ });
});

Deno.test("a suggestion is close to what was typed, or absent", () => {
  assert.equal(nearest("WebApq", ["global", "webapp"]), "webapp");
  assert.equal(nearest("bill", ["ball-x", "fills", "billing"]), "billing");
  assert.equal(nearest("payments", ["global", "webapp"]), undefined);
  assert.equal(nearest("db", ["ui"]), undefined);
});

Deno.test("patterns take Python's spellings, and a bad one is refused", () => {
  assert.match("DONE done", parsePattern(String.raw`(?i)\A(?P<w>done) (?P=w)\Z`));
  assert.match("\\A", parsePattern(String.raw`\\A`));
  assert.throws(() => parsePattern("("), { code: "bad_pattern" });
});

Deno.test("colour needs a terminal that is not dumb, and no NO_COLOR", () => {
  assert.equal(painter({ NO_COLOR: "" }, true)("red", "x"), "\x1b[31mx\x1b[39m");
  for (const paint of [painter({}, false), painter({ NO_COLOR: "1" }, true), painter({ TERM: "dumb" }, true)]) {
    assert.equal(paint("red", "x"), "x");
  }
});
