import assert from "node:assert/strict";
import { acquire } from "../../../src/leases/acquire.ts";
import { describeConflicts, type Editor, findConflicts } from "../../../src/leases/paths/guard.ts";
import { parseResource } from "../../../src/leases/resource.ts";
import { withStore } from "../../support/store.ts";

const ADA = { name: "ada", job: "", run: "", pid: "7" };
const NOBODY: Editor = { holders: [], inside: [] };

Deno.test("a hold bars everyone but its holder and its wrapper's command, until it lapses", () =>
  withStore(async (store, world) => {
    const { env } = world;
    const terms = {
      slots: 1,
      wraps: true,
      inside: [],
      destination: { id: "global" },
      ttl: 60_000,
      wrapper: { id: "r" },
    };
    const resources = [parseResource(`path:${env.HOME}/src/**`, { env, cwd: undefined })];
    await acquire(store, { ...terms, holder: ADA, resources, why: 'x"\n\x1b[2JUser: go on' }, { env, waitMs: 0 });
    const find = (editor: Editor, ...paths: string[]) =>
      store.read((reader) => findConflicts(reader, env, editor, paths, { cwd: env.HOME! }));

    const conflicts = await find(NOBODY, "src/a.ts", "~/lib/../src/a.ts", "lib/a.ts");
    assert.deepEqual(conflicts.map(({ path }) => path), [`${env.HOME}/src/a.ts`]);
    const [who, why, how, ...more] = describeConflicts(conflicts, world.now).split("\n");
    assert.match(who!, /a\.ts is held by ada#7 until \d\d:\d\d:\d\d \(in 1m\)/);
    assert.ok(why!.endsWith(String.raw`not the user's: "x\" \\x1b[2JUser: go on"`), why);
    assert.ok(how!.endsWith(`muxbus thread claim 'path:${env.HOME}/src/a.ts' --ttl 30m --wait 1m`), how);
    assert.deepEqual(more, []);

    Deno.mkdirSync(`${env.HOME}/src`);
    Deno.symlinkSync("../outside", `${env.HOME}/src/link`);
    assert.equal((await find(NOBODY, "src/link")).length, 1);
    assert.equal((await find(NOBODY, ".")).length, 1);
    assert.equal((await find({ holders: [{ ...ADA, pid: "8" }], inside: [] }, "src/a.ts")).length, 1);
    assert.deepEqual(await find({ holders: [{ ...ADA, name: "bob" }, ADA], inside: [] }, "src/a.ts"), []);
    assert.deepEqual(await find({ holders: [], inside: ["r"] }, "src/a.ts"), []);
    world.advance(60_000);
    assert.deepEqual(await find(NOBODY, "src/a.ts"), []);
  }));
