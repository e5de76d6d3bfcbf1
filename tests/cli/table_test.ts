import assert from "node:assert/strict";
import { formatTable } from "../../src/cli/table.ts";
import { painter } from "../../src/platform/style.ts";

Deno.test("columns line up around wide characters, and a cell stays on its line", async () => {
  const table = await formatTable(painter({}, false), ["NAME", "WHY"], [["日本語", "a\nb"], ["😀", ""], ["x", "y"]]);
  assert.equal(table, "NAME    WHY\n日本語  a b\n😀\nx       y");
});

Deno.test("colour takes no room", async () => {
  const table = await formatTable(painter({}, true), undefined, [[{ text: "a", style: "red" }, "x"], ["bb", "y"]]);
  assert.equal(table, "\x1b[31ma\x1b[39m   x\nbb  y");
});
