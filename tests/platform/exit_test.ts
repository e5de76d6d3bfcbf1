import assert from "node:assert/strict";

const MODULE = import.meta.resolve("../../src/platform/process/exit.ts");

async function endOf(work: string) {
  const args = ["eval", `import { exitWith } from "${MODULE}"; exitWith(${work});`];
  const { code, stderr } = await new Deno.Command(Deno.execPath(), { args }).output();
  return { code, stderr: new TextDecoder().decode(stderr) };
}

Deno.test("the process ends with the work's code, though a timer still runs", async () => {
  assert.deepEqual(await endOf("(setInterval(() => {}, 1000), Promise.resolve(7))"), { code: 7, stderr: "" });
});

Deno.test("work that can never finish does not end in success", async () => {
  const { code, stderr } = await endOf("new Promise(() => {})");
  assert.equal(code, 1);
  assert.match(stderr, /can never happen/);
});
