import assert from "node:assert/strict";
import { choose } from "../../../src/panes/typing/approval.ts";

const menuOf = (...labels: string[]) => ({ menu: { options: labels.map((label, i) => ({ key: `${i + 1}`, label })) } });
const withEffects = (...effects: string[]) => ({
  menu: { options: effects.map((effect, i) => ({ key: `${i + 1}`, label: "Yes", effect: effect || undefined })) },
});

function keyFor(reading, answer, { blind = false, harness = undefined } = {}) {
  const choice = choose({ reading, keyboard: { harness } }, answer, { blind });
  return choice.key ?? choice;
}

Deno.test("an unknown program's first option is chosen unasked only if it approves one request", () => {
  for (const label of ["Yes", "yes, proceed (y)", "Allow once"]) {
    assert.equal(keyFor(menuOf(label, "No"), "allow"), "1");
  }
  for (const label of ["No, exit", "Don't allow", "Yesterday's session", "Update now", "Trust folder", "Yes, always"]) {
    assert.throws(() => keyFor(menuOf(label, "Yes"), "allow", { blind: true }), { code: "not_approval" });
    assert.equal(keyFor(menuOf(label, "Yes"), { option: "1" }), "1");
  }
  assert.equal(keyFor(menuOf("Yes", "Nothing", "No"), "deny"), "3");
});

Deno.test("a coding agent's options count by their effect, wherever they stand and whatever they say", () => {
  const known = { harness: { kind: "claude" } };
  assert.equal(keyFor(withEffects("widen", "allow", "deny"), "allow", known), "2");
  assert.equal(keyFor(withEffects("widen", "allow", "deny"), "deny", known), "3");
  assert.throws(() => keyFor(withEffects("widen", "deny"), "allow", known), /standing permissions/);
  assert.throws(() => keyFor(withEffects("", ""), "allow", known), { code: "not_approval" });
  assert.throws(() => keyFor(menuOf("Yes", "No"), "deny", known), { code: "no_option" });
});

Deno.test("an option must be on the menu", () => {
  assert.throws(() => keyFor(menuOf("Yes", "No"), { option: "3" }, { blind: true }), { code: "no_option" });
});

Deno.test("with no menu to read, a digit is pressed only where that is allowed, and never for a denial", () => {
  assert.equal(keyFor({}, "allow", { blind: true }), "1");
  assert.equal(keyFor(menuOf(), { option: "2" }, { blind: true }), "2");
  assert.equal(keyFor({ draft: "" }, { option: "2" }, { blind: true }), "2");
  assert.throws(() => keyFor({ draft: "" }, { option: "2" }), { code: "no_menu" });
  assert.throws(() => keyFor({}, "deny", { blind: true }), { code: "no_menu" });
});
