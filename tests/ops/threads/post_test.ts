import assert from "node:assert/strict";
import { join } from "node:path";
import { moduleGraph } from "../../../scripts/lib/module_graph.ts";
import { ROOT } from "../../../scripts/lib/project.ts";
import { postAndDeliver } from "../../../src/ops/threads/deliver.ts";
import { withStore } from "../../support/store.ts";
import { contextFor } from "../remote_caller.ts";

Deno.test("a post takes its name and thread from the caller's variables, not from this process's", () =>
  withStore(async (store, world) => {
    Object.assign(world.env, { MUXBUS_ID: "daemon", MUXBUS_THREAD: "elsewhere" });
    const text = () => Promise.reject(new Error("the text was read first"));
    await assert.rejects(postAndDeliver(contextFor(store, world), { kind: "note", text }), { code: "no_identity" });
    const ada = contextFor(store, world, { env: { MUXBUS_ID: "ada" } });
    const { message } = await postAndDeliver(ada, { kind: "note", text: "hello" });
    assert.deepEqual([message.by.name, message.thread], ["ada", "global"]);
  }));

Deno.test("the post command loads the typing code only on demand", async () => {
  const command = join(ROOT, "src/cli/thread/post.ts");
  const graph = await moduleGraph([command]);
  const loaded = new Set([command]);
  for (const path of loaded) for (const to of graph.get(path) ?? []) if (to.kind === "static") loaded.add(to.path);
  assert.ok(loaded.has(join(ROOT, "src/threads/post.ts")));
  assert.deepEqual([...loaded].filter((path) => path.includes("/panes/typing/")), []);
});
