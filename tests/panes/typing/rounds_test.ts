import assert from "node:assert/strict";
import { findHarness } from "../../../src/harnesses/harnesses.ts";
import { roundsFor } from "../../../src/panes/typing/rounds.ts";

function secondEnterAt(text: string, kind: string) {
  const rounds = roundsFor(text, findHarness(kind));
  const second = rounds.findIndex(({ enter }, index) => enter && index > 0);
  return rounds.slice(0, second).reduce((sum, { ms }) => sum + ms, 0);
}

Deno.test("a second Enter comes late where one too many would act", () => {
  assert.equal(secondEnterAt("hello", "claude"), 750);
  assert.equal(secondEnterAt("/model", "claude"), 5750);
  assert.equal(secondEnterAt("hello", "qwen"), 9000);
});
