import assert from "node:assert/strict";
import { join } from "node:path";
import { build } from "../../scripts/build.ts";
import { run } from "../../scripts/lib/run.ts";
import { withFiles } from "../support/files.ts";

const FILES = {
  "app/entry.ts": `(await Deno.openKv(":memory:")).close();
    console.log((await import("./lazy.ts")).word, Deno.env.get("FROM_DOTENV"), Deno.version.deno);`,
  "app/lazy.ts": 'export const word = "one";',
  "user/deno.json": "{ broken",
  "user/package.json": "{ broken",
  "user/.env": "FROM_DOTENV=1",
};

Deno.test("a binary stands alone, is rebuilt only after a change, and survives a failed build", () =>
  withFiles(FILES, async (dir) => {
    const output = join(dir, "dist", "app");
    const rebuild = () => build(join(dir, "app/entry.ts"), output);
    const says = () => run(output, [], { cwd: join(dir, "user"), clearEnv: true, env: { HOME: dir } });

    const { runtime, bundle } = await rebuild();
    assert.equal(await says(), `one undefined ${runtime}\n`);

    const { ino } = await Deno.stat(output);
    await rebuild();
    assert.equal((await Deno.stat(output)).ino, ino);

    await Deno.writeTextFile(join(dir, "app/lazy.ts"), 'export const word = "two";');
    await rebuild();
    await Deno.remove(bundle.script);
    assert.equal(await says(), `two undefined ${runtime}\n`);

    await Deno.writeTextFile(join(dir, "app/lazy.ts"), "export const = ;");
    await assert.rejects(rebuild, /lazy\.ts/);
    assert.equal(await says(), `two undefined ${runtime}\n`);
  }));

const WITH_ASSET = {
  "entry.ts": 'import { readAsset } from "./src/setup/assets.ts"; console.log(readAsset("new/assets/note.md"));',
  "src/setup/assets.ts": Deno.readTextFileSync(new URL("../../src/setup/assets.ts", import.meta.url)),
  "src/new/assets/note.md": 'one `${x}` "\\n" import(`./a.js`)',
};

Deno.test("an asset is inlined as it is, and a change to it makes a new binary", () =>
  withFiles(WITH_ASSET, async (dir) => {
    const [output, note] = [join(dir, "dist", "app"), join(dir, "src/new/assets/note.md")];
    for (const text of [WITH_ASSET["src/new/assets/note.md"], "two"]) {
      await Deno.writeTextFile(note, text);
      await build(join(dir, "entry.ts"), output);
      await Deno.remove(note);
      assert.equal(await run(output, [], { clearEnv: true, env: { HOME: dir } }), `${text}\n`);
    }
  }));
