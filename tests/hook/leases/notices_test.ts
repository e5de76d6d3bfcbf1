import assert from "node:assert/strict";
import { sweepHoldings } from "../../../src/leases/notices/chore.ts";
import { listHoldings } from "../../../src/leases/notices/holdings.ts";
import { listWants } from "../../../src/leases/notices/wants.ts";
import { until } from "../../support/until.ts";
import { type Agent, bash, BROWSE, MINUTE, ruleTest } from "./rig.ts";

const EDIT = { tool_name: "Edit", tool_input: { file_path: "src/a.ts" } };
const DENIALS: [name: string, resource: string, deny: (agent: Agent) => Promise<string>, free: RegExp][] = [
  ["a rule", "browser", (agent) => agent.begin(BROWSE), /browser is free now/],
  ["the edit guard", "path:src", (agent) => agent.begin(EDIT), /src\/a\.ts\W* is free now/],
  ["a shell write", "path:b.txt", (agent) => agent.begin(bash("echo >> b.txt")), /\/b\.txt\W* is free now/],
  ["a refused claim", "gpu", (agent) => agent.claim("gpu").then(String, String), /gpu is free now/],
];

for (const [name, resource, deny, free] of DENIALS) {
  ruleTest(`after ${name}, both hear once: of the wait, and of the release or the lapse`, async (bus, ada, bob) => {
    for (const end of [() => ada.release(resource), () => bus.world.advance(MINUTE)]) {
      await ada.claim(resource, { ttl: MINUTE });
      for (const _ of [1, 2]) assert.match(await deny(bob), /held by ada/);
      assert.deepEqual(await bus.woken(), []);
      assert.match(await ada.news(), /^muxbus: bob#1 waits for .+, which you hold\. .*thread release/);
      await deny(bob);
      assert.equal(await ada.news() + await bob.news(), "");
      await end();
      assert.match(await bob.news(), free);
      assert.equal(await bob.news(), "");
    }
    assert.deepEqual([await bus.woken(), await bus.store.read(listWants)], [[], []]);
  });
}

ruleTest("a notice keeps a turn from ending, and is filed for an agent at rest", async (bus, ada, bob, cyd) => {
  await ada.claim("browser", { ttl: MINUTE });
  for (const agent of [bob, cyd]) await agent.begin(BROWSE);
  assert.equal(await cyd.fire("Stop"), "");
  bus.world.advance(MINUTE);
  assert.match(await bob.fire("Stop"), /browser is free now/);
  assert.deepEqual(await bus.woken(), ["cyd"]);
});

ruleTest("a notice is withdrawn when another takes the thing, and comes again", async (bus, ada, bob, cyd) => {
  await ada.claim("browser");
  await bob.begin(BROWSE);
  await ada.release("browser");
  for (const take of [() => cyd.claim("BROWSER"), () => cyd.begin(BROWSE)]) {
    assert.deepEqual(await bus.woken(), ["bob"]);
    await take();
    assert.deepEqual(await bus.outbox(), []);
    assert.equal(await bob.news(), "");
    await cyd.release("browser");
  }
  assert.match(await bob.news(), /browser is free now/);
});

ruleTest("an agent that got the thing, or has ended, is told nothing", async (bus, ada, bob) => {
  const gets: [string, object, () => Promise<unknown>][] = [
    ["browser", bash("chromium"), async () => await bob.begin(bash("chromium")) + await bob.end(bash("chromium"))],
    ["browser", BROWSE, () => bob.claim("browser").then(() => bob.release("browser")).then(() => "")],
    ["path:src", EDIT, async () => await bob.begin(EDIT) + await bob.end(EDIT)],
  ];
  for (const [resource, call, get] of gets) {
    await ada.claim(resource);
    assert.match(await bob.begin(call), /held by ada/);
    await ada.release(resource);
    assert.deepEqual(await bus.woken(), ["bob"]);
    assert.deepEqual([await get(), await bus.woken(), await bob.news()], ["", [], ""]);
  }
  await ada.claim("browser");
  await bob.begin(BROWSE);
  await bob.fire("SessionEnd");
  await ada.release("browser");
  assert.deepEqual([await bus.woken(), await bus.store.read(listWants)], [[], []]);
});

ruleTest("a holder hears of a queued claim, but not of one that has left", async (_bus, ada, bob, cyd) => {
  await ada.claim("gpu");
  await assert.rejects(cyd.claim("gpu", { wait: 1, as: "script" }), /held by ada/);
  assert.equal(await ada.news(), "");
  const waiting = bob.claim("gpu", { wait: MINUTE });
  assert.match(await until(() => ada.news(), "the notice"), /bob#1 waits for gpu/);
  await ada.release("gpu");
  await waiting;
});

ruleTest("a holder hears once that its claim lapsed, and is not woken", async (bus, ada, bob) => {
  for (const resource of ["gpu", "db", "port", "disk"]) await ada.claim(resource, { ttl: MINUTE });
  await ada.release("disk");
  bus.world.advance(MINUTE);
  await bob.claim("db");
  await ada.claim("port");
  assert.deepEqual([await bus.woken(), await ada.fire("Stop")], [[], ""]);
  const lines = (await ada.fire("UserPromptSubmit", { prompt: "go on" })).replace(/[\d:]{8}/g, "T").split("\n");
  assert.deepEqual(lines, [
    "muxbus: your lease on gpu lapsed at T. Claim it again if you still need it.",
    "muxbus: your lease on db lapsed at T, and bob#1 holds it now. Stop using it.",
  ]);
  assert.equal(await ada.news(), "");
});

ruleTest("a command's holder hears nothing of those who waited", async (_bus, ada, bob) => {
  await ada.begin(bash("chromium"));
  await bob.begin(BROWSE);
  assert.equal(await ada.news() + await ada.end(bash("chromium")), "");
});

ruleTest("what nobody has come to hear is dropped after a day", async (bus, ada, bob) => {
  await bus.agent("person").claim("gpu", { ttl: MINUTE });
  await ada.claim("browser");
  await bob.begin(BROWSE);
  bus.world.advance(25 * 60 * MINUTE);
  await sweepHoldings(bus.registry);
  await bus.woken();
  assert.deepEqual((await bus.store.read(listHoldings)).map(({ resource }) => resource), ["browser"]);
  assert.deepEqual(await bus.store.read(listWants), []);
});

ruleTest("denials under two spellings bring one notice", async (bus, ada, bob) => {
  await ada.claim("browser");
  await bob.begin(BROWSE);
  await assert.rejects(bob.claim("Browser"), { code: "held" });
  await ada.release("browser");
  assert.deepEqual(await bus.woken(), ["bob"]);
});

ruleTest("a new conversation hears nothing of what the last one was denied", async (bus, ada, bob, cyd) => {
  await ada.claim("browser");
  for (const agent of [bob, cyd]) await agent.begin(BROWSE);
  await bob.fire("SessionStart", { source: "clear", session_id: "next" });
  await cyd.fire("SessionStart", { source: "compact" });
  await ada.release("browser");
  assert.deepEqual(await bus.woken(), ["cyd"]);
});

ruleTest("an agent that has long moved on is not woken, and hears with its news", async (bus, ada, bob, cyd) => {
  await ada.claim("browser");
  for (const agent of [bob, cyd]) await agent.begin(BROWSE);
  await cyd.fire("UserPromptSubmit", { prompt: "what are you waiting for?" });
  bus.world.advance(61 * MINUTE);
  await bob.fire("UserPromptSubmit", { prompt: "write the docs instead" });
  assert.match(await ada.news(), /^muxbus: cyd#1 waits/);
  await ada.release("browser");
  assert.deepEqual([await bus.woken(), await bob.fire("Stop")], [["cyd"], ""]);
  assert.match(await bob.fire("UserPromptSubmit", { prompt: "next" }), /browser is free now/);
});

ruleTest("two agents do not come to rest, each waiting for the other, in silence", async (_bus, ada, bob, cyd) => {
  await ada.claim("path:src");
  await bob.claim("browser");
  await cyd.claim("gpu");
  await assert.rejects(bob.claim("gpu"), { code: "held" });
  assert.equal(await cyd.fire("Stop"), "", "a holder that waits for nothing may rest");
  await ada.begin(BROWSE);
  assert.equal(await ada.fire("Stop"), "");
  await bob.begin(EDIT);
  assert.match(await bob.fire("Stop"), /ada#1 waits for browser, which you hold/);
  assert.equal(await bob.fire("Stop"), "");
});
