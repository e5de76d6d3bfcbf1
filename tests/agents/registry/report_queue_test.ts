import assert from "node:assert/strict";
import { journalEnd } from "../../../src/agents/registry/journal.ts";
import { callMethod } from "../../../src/agents/api/methods.ts";
import { registryTest, report } from "../rig.ts";

const place = (socket: string, id: string) => ({ host: "h", mux: "tmux", socket, instance: "1", id });

const CROWDS: [name: string, count: number, fields: (i: number) => Record<string, unknown>][] = [
  ["small records in panes", 400, (i) => ({ place: place("/s", `%${i}`) })],
  ["full records of wide characters", 40, () => ({ message: "語".repeat(10_900) })],
  ["full records of control characters", 40, () => ({ message: "\x01".repeat(32_000) })],
  ["records with the longest ids", 300, (i) => ({ id: `${"語".repeat(169)}${i}` })],
  ["records with long pane keys", 200, (i) => ({ place: place("語".repeat(500), `%${i}`) })],
];

for (const [name, count, fields] of CROWDS) {
  registryTest(`${count} simultaneous ${name} are all stored, in order`, async (registry) => {
    const sent = await Promise.all(Array.from({ length: count }, (_, i) => report(registry, `a${i}`, "s", fields(i))));
    const { agents } = await callMethod(registry, "agent.list", {});
    assert.deepEqual(agents, sent.map(({ type: _type, ...agent }) => agent));
    assert.equal(await registry.store.read(journalEnd), count);
  });
}

const UNFIT: Record<string, Record<string, unknown>> = {
  message: { message: "x".repeat(33_000) },
  id: { id: "x".repeat(513) },
  "pane key": { place: place("語".repeat(512), "語".repeat(512)) },
};

for (const [name, fields] of Object.entries(UNFIT)) {
  registryTest(`a report with too large a ${name} is refused without harm to its group`, async (registry) => {
    const replies = ["a", "b", "bad", "c"].map((id) =>
      report(registry, id, "s", id === "bad" ? fields : {}).then((agent) => agent.id, (error) => error.code)
    );
    assert.deepEqual(await Promise.all(replies), ["a", "b", "too_large", "c"]);
    assert.equal(await registry.store.read(journalEnd), 3);
  });
}

registryTest("reports of one agent in one group build on each other", async (registry) => {
  const fields = [{ message: "m" }, { cwd: "/c" }, { session: "s" }];
  const last = (await Promise.all(fields.map((given) => report(registry, "a", "idle", given)))).at(-1)!;
  assert.deepEqual([last.message, last.cwd, last.session], ["m", "/c", "s"]);
});

registryTest("no report is acknowledged once the store has been removed", async (registry, world) => {
  await report(registry, "a", "idle");
  await Deno.remove(world.dir, { recursive: true });
  await Promise.all(["a", "b"].map((id) => assert.rejects(report(registry, id, "done"), { code: "store_removed" })));
});

registryTest(
  "a conditional report applies only at its position, and brings no removed agent back",
  async (registry) => {
    await Promise.all([report(registry, "a", "blocked"), report(registry, "b", "blocked")]);
    await callMethod(registry, "agent.remove", { id: "b" });
    const replies = ([["a", 2], ["b", 2], ["a", 1]] as const).map(([id, if_position]) =>
      report(registry, id, "working", { if_position }).then((agent) => agent.state, (error) => error.code)
    );
    assert.deepEqual(await Promise.all(replies), ["blocked", "not_found", "working"]);
    assert.deepEqual((await callMethod(registry, "agent.list", {})).agents.map(({ id }) => id), ["a"]);
  },
);
