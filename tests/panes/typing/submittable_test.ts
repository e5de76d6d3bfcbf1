import assert from "node:assert/strict";
import { submittable } from "../../../src/panes/typing/submit.ts";

const box = (command: string) => ({ info: { command }, reading: { draft: "" }, keyboard: {} });

Deno.test("a last word that would take the Enter gets a space, in a known agent's input box alone", () => {
  for (const command of ["claude", "2.1.358", "node", "opencode", "bash"]) {
    assert.equal(submittable("ask @bob", box(command)), "ask @bob ");
    assert.equal(submittable("C:\\", box(command)), "C:\\ ");
    assert.equal(submittable("ask @bob now;", box(command)), "ask @bob now;");
  }
  assert.equal(submittable("ask @bob", box("python3")), "ask @bob");
  assert.equal(submittable("ask @bob", { info: { command: "bash" }, reading: {}, keyboard: {} }), "ask @bob");
});
