import assert from "node:assert/strict";
import { textOf } from "../../src/harnesses/screen.ts";
import { parseScreen } from "../../src/panes/parse_screen.ts";

const dimText = (text: string) => textOf(parseScreen({ text }).lines.flat().filter((cell) => cell.dim));

Deno.test("faint and grey text is dim until its style ends, across lines too", () => {
  assert.equal(dimText("a\x1b[2mb\nc\x1b[22md\x1b[90me\x1b[39mf\x1b[1;2mg\x1b[mh"), "bceg");
  assert.equal(dimText("\x1b[38;5;244ma\x1b[38;2;108;112;134mb\x1b[38:2::128:128:128mc"), "abc");
});

Deno.test("colours, white and black are not dim, nor is the 2 within a colour", () => {
  assert.equal(dimText("\x1b[38;2;255;255;255ma\x1b[38;5;2mb\x1b[38;5;232mc\x1b[0;48;2;2;2;2md\x1b[48;5;244me"), "");
});

Deno.test("escape sequences and hyperlinks leave only their text", () => {
  const { lines } = parseScreen({ text: "\x1b]8;;file:///a\x1b\\日🙂\x1b]8;;\x1b\\\x0e!\x0f\n\x1b[31mb\n" });
  assert.deepEqual(lines.map(textOf), ["日🙂!", "b"]);
});

Deno.test("a screen is parsed alike after more colours than are remembered", () => {
  const capture = { text: "a\x1b[2m😀\x1b[7ma\n\x1b[0ma" };
  const first = parseScreen(capture);
  parseScreen({ text: Array.from({ length: 6000 }, (_, n) => `\x1b[38;2;${n >> 8};${n & 255};0mx`).join("") });
  assert.deepEqual(parseScreen(capture), first);
  const cells = first.lines.flat().map(({ char, dim, inverse }) => [char, dim, inverse]);
  assert.deepEqual(cells, [["a", false, false], ["😀", true, false], ["a", true, true], ["a", false, false]]);
});
