import assert from "node:assert/strict";
import { claimMany, observed } from "../../leases/rig.ts";
import { bash, BROWSE, ruleTest } from "./rig.ts";

ruleTest("the hooks of an edit and of a ruled call cost the same however much is held", async (bus, ada, bob) => {
  const { store, world: { env }, cwd } = bus;
  const root = `${cwd}/repo`;
  Deno.mkdirSync(root);
  let count = 0;
  const cost = async () => {
    const file = `${root}/edited${count++}.ts`;
    const write = { tool_name: "Write", tool_input: { file_path: file, content: "x" }, tool_use_id: file };
    await bob.claim(`path:${root}/bobs${count}.ts`);
    const before = store.keysRead;
    const { disk } = await observed(root, async () => {
      for (const call of [write, BROWSE, bash(`echo >${file}.txt`)]) {
        assert.equal(await ada.begin(call), "");
        Deno.writeTextFileSync(file, "x");
        await ada.end(call);
      }
    });
    return { keys: store.keysRead - before, disk };
  };
  await claimMany(store, env, `${root}/few`, 20);
  await cost();
  const few = await cost();
  await claimMany(store, env, `${root}/many`, 640);
  await cost();
  const many = await cost();
  assert.ok(many.keys < few.keys + 30 && many.disk < few.disk + 30, JSON.stringify([few, many]));
});

ruleTest("no shell line, log or claimed path is looked at under the writers' lock", async (bus, ada, bob) => {
  const root = `${bus.cwd}/repo`;
  Deno.mkdirSync(root);
  const log = `${root}/log.jsonl`;
  Deno.writeTextFileSync(log, "");
  await ada.claim(`path:${root}/src`);
  await assert.rejects(bob.claim(`path:${root}/src/a.ts`), { code: "held" });
  await bob.begin(BROWSE);
  const { locked, disk } = await observed(root, async () => {
    await bob.end(bash(`echo >${root}/b.ts`, "other", { transcript_path: log }));
    assert.match(await ada.news(), /bob#1 waits for/);
  });
  assert.ok(disk > 0);
  assert.deepEqual(locked, []);
});
