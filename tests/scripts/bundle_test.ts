import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { makeBundle } from "../../scripts/lib/bundle.ts";
import { runtimeFlags } from "../../scripts/lib/compile.ts";
import { COMMON_COMMANDS } from "../../scripts/lib/first_file.ts";
import { filesUnder, MAIN, ROOT } from "../../scripts/lib/project.ts";
import { run } from "../../scripts/lib/run.ts";
import { withFiles } from "../support/files.ts";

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

Deno.test("the index names every file that loads on demand, and licence notices stay", () =>
  withFiles({}, async (dir) => {
    const { script, index } = await makeBundle(MAIN, dir, { cached: true });
    const code = await Deno.readTextFile(script);
    assert.ok(filesUnder(dir).some((file) => Deno.readTextFileSync(file).includes("SPDX-License-Identifier")));
    assert.doesNotMatch(code, /import\(["'`]\./);
    const holdsShellParser = (file: string) => Deno.readTextFileSync(file).includes("a coprocess is not followed");
    assert.deepEqual([holdsShellParser(script), filesUnder(dir).some(holdsShellParser)], [false, true]);
    const named = [...(await Deno.readTextFile(index)).matchAll(/"(.+)"/g)].map(([, name]) => join(dir, name!));
    assert.deepEqual([...named, script, index].sort(), filesUnder(dir));
  }));

Deno.test("the modules that the bundler names are there", () => {
  assert.deepEqual(Object.keys(COMMON_COMMANDS).filter((path) => !existsSync(join(ROOT, path))), []);
});
