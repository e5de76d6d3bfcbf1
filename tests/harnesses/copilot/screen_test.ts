import assert from "node:assert/strict";
import { readScreen } from "../../../src/harnesses/copilot/screen.ts";
import { parseScreen } from "../../../src/panes/parse_screen.ts";

const RULE = "─".repeat(40);
const read = (footer: string) => readScreen(parseScreen({ text: [RULE, "❯", RULE, footer].join("\n") }));

Deno.test("while it loads, its box is neither ready nor in a turn", () => {
  assert.deepEqual(read(" ● Loading: 10 hooks, 3 skills"), {});
  assert.deepEqual(read(" ● Working"), { draft: "", busy: true });
  assert.deepEqual(read(" ← open sidebar · / commands"), { draft: "" });
});
