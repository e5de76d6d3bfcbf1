import assert from "node:assert/strict";
import { join } from "node:path";
import { makeBundle } from "../../scripts/lib/bundle.ts";
import { runtimeFlags } from "../../scripts/lib/compile.ts";
import { filesUnder, MAIN } from "../../scripts/lib/project.ts";
import { run } from "../../scripts/lib/run.ts";
import { e2e } from "../support/e2e.ts";
import { withFiles } from "../support/files.ts";
import { until } from "../support/until.ts";

const APP = {
  "entry.ts": `import { count, Fault } from "./shared.ts";
    count();
    import("./lazy.ts").then(({ fault }) => console.log(fault instanceof Fault, count(), early));
    const early = hoisted();
    function hoisted(): string { return "hoisted"; }`,
  "shared.ts": `export class Fault {}
    let calls = 0;
    export function count(): number { return ++calls; }`,
  "lazy.ts": `import { basename } from "node:path";
    import { count, Fault } from "./shared.ts";
    console.log(basename("/on/demand"), count());
    export const fault = new Fault();`,
};

for (const cached of [true, false]) {
  Deno.test(`a file that loads on demand shares the first file's modules (cached: ${cached})`, () =>
    withFiles(APP, async (dir) => {
      const { script } = await makeBundle(join(dir, "entry.ts"), join(dir, "out"), { cached });
      assert.equal(
        await run(Deno.execPath(), ["run", ...runtimeFlags("current"), "--no-config", script]),
        "demand 2\ntrue 3 hoisted\n",
      );
      const code = await Deno.readTextFile(script);
      assert.doesNotMatch(code, /demand/);
      assert.equal(/=\(function /.test(code), cached);
    }));
}

Deno.test("a built-in module that every command would load is refused", () =>
  withFiles({ "entry.ts": 'import { sep } from "node:path"; console.log(sep);' }, async (dir) => {
    await assert.rejects(makeBundle(join(dir, "entry.ts"), join(dir, "out"), { cached: true }), /load node:path/);
  }));

Deno.test("muxbus's first file stays small, its index names the others, and licence notices stay", () =>
  withFiles({}, async (dir) => {
    const { script, index } = await makeBundle(MAIN, dir, { cached: true });
    const code = await Deno.readTextFile(script);
    assert.ok(code.length < 125_000, `${code.length} bytes: load more on demand`);
    assert.ok(filesUnder(dir).some((file) => Deno.readTextFileSync(file).includes("SPDX-License-Identifier")));
    assert.doesNotMatch(code, /import\(["'`]\./);
    const named = [...(await Deno.readTextFile(index)).matchAll(/"(.+)"/g)].map(([, name]) => join(dir, name!));
    assert.deepEqual([...named, script, index].sort(), filesUnder(dir));
  }));

e2e("the commonest commands need no file but the first, in a tmux pane too", async (bus) => {
  const { script } = await makeBundle(MAIN, join(bus.root, "bundle"), { cached: true });
  const alone = join(bus.cwd, "main.js");
  await Deno.copyFile(script, alone);
  const tmux = await bus.tmux();
  const env = { ...await tmux.envOf(await tmux.newPane()), MUXBUS_ID: "ada", DENO_NO_UPDATE_CHECK: "1" };
  await bus.ok(["report", "--id", "bob", "--state", "idle"]);
  await until(() => bus.daemonPid(), "the daemon");
  const deno = [Deno.execPath(), "run", "--no-config", ...runtimeFlags("current"), alone];
  const thread = (line: string) => bus.start([...deno, "thread", ...line.split(" ")], { env }).closed;
  for (const line of ["post hello", "event reset", "claim db --ttl 1m", "status", "release db", "log"]) {
    const { code, stderr } = await thread(line);
    assert.deepEqual({ line, code, stderr }, { line, code: 0, stderr: "" });
  }
  assert.match((await thread("log")).stdout, /hello/);
  assert.doesNotMatch((await bus.ok(["thread", "log"])).stdout, /hello/);
  assert.notEqual((await thread("list")).code, 0);
});
