import assert from "node:assert/strict";
import { approvalKeys } from "../../src/panes/approval.ts";

const menuOf = (...labels: string[]) => ({ menu: { options: labels.map((label, i) => ({ key: `${i + 1}`, label })) } });

Deno.test("the first option is chosen unasked only if it is an approval", () => {
  for (const label of ["Yes", "yes, proceed (y)", "Allow once", "Trust folder"]) {
    assert.deepEqual(approvalKeys(menuOf(label, "No"), undefined, false), ["1"]);
  }
  for (const label of ["No, exit", "Don't allow", "Yesterday's session", "Update now"]) {
    assert.throws(() => approvalKeys(menuOf(label, "Yes"), undefined, true), { code: "not_approval" });
    assert.deepEqual(approvalKeys(menuOf(label, "Yes"), "1", false), ["1"]);
  }
});

Deno.test("an option must be on the menu, and is chosen by its own keys", () => {
  assert.throws(() => approvalKeys(menuOf("Yes", "No"), "3", true), { code: "no_option" });
  const menu = { options: [{ key: "2", label: "Reject", keys: ["right", "enter"] }] };
  assert.deepEqual(approvalKeys({ menu }, "2", false), ["right", "enter"]);
});

Deno.test("with no menu to read the digit is pressed, but into an input box only by force", () => {
  assert.deepEqual(approvalKeys({}, undefined, false), ["1"]);
  assert.deepEqual(approvalKeys(menuOf(), "2", false), ["2"]);
  assert.throws(() => approvalKeys({ draft: "" }, "2", false), { code: "no_menu" });
  assert.deepEqual(approvalKeys({ draft: "" }, "2", true), ["2"]);
});
