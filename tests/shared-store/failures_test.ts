import assert from "node:assert/strict";
import { journalEnd } from "../../src/agents/registry/journal.ts";
import { bodies, shared } from "./rig.ts";

shared("a post, a claim and a report whose replies are lost each count once and succeed", async (site) => {
  const { north, south } = site;
  const relay = site.relay(north);
  // Another host's commit in between must not hide that the first copy was applied.
  relay.onDrop = () => site.store(south).transact((tx) => void tx.next("between"));
  const losingReply = async (...args: string[]) => {
    relay.repliesToDrop = 1;
    const result = await north.ok(args);
    assert.equal(relay.repliesToDrop, 0);
    assert.equal(result.stderr, "");
  };
  await losingReply("thread", "post", "--as", "ada", "once");
  await losingReply("thread", "claim", "gpu", "--as", "ada", "--ttl", "5m", "--why", "mine");
  await losingReply("report", "--id", "ada", "--state", "working");

  assert.deepEqual((await bodies(south)).sort(), ["mine", "once"]);
  assert.deepEqual(await site.store(south).read((reader) => [journalEnd(reader), reader.counter("between")]), [1, 3]);
});

shared("a wrong token, a wrong path and a silent server are each one line with a code", async (site) => {
  const { north } = site;
  const relay = site.relay(north);
  relay.stalled = true;
  const cases = {
    store_denied: { MUXBUS_STORE: site.url, MUXBUS_STORE_TOKEN: "the-wrong-secret" },
    bad_store: { MUXBUS_STORE: `${site.url}/elsewhere` },
    store_unreachable: {},
  };
  for (const [code, env] of Object.entries(cases)) {
    const result = await north.run(["thread", "log", "--json"], { env });
    assert.deepEqual([result.code, JSON.parse(result.stdout).error.code], [1, code]);
    assert.match(result.stderr, /^muxbus: [^\n]+\n$/);
    assert.doesNotMatch(result.stdout + result.stderr, /wrong-secret|for-tests-only/);
  }
});
