import assert from "node:assert/strict";
import { e2e } from "../support/e2e.ts";

e2e("prune deletes what is old, and a live lease and an open ask go on working", async (bus) => {
  bus.env.MUXBUS_PID = "1";
  const thread = async (...args: string[]) => (await bus.ok(["thread", ...args])).stdout;
  await thread("claim", "db", "--as", "bob", "--ttl", "1ms");
  await thread("claim", "db", "--as", "ada", "--why", "held");
  await thread("ask", "--as", "ada", "answered?");
  await thread("ask", "--as", "ada", "open?");
  await thread("answer", "3", "--as", "bob", "yes");
  const counts = "3 messages, 1 answer, 1 lost lease; keeping 2 for live leases, open asks and standing facts\n";
  assert.equal(await thread("prune", "--older-than", "90d"), "pruned 0 messages\n");
  assert.equal(await thread("prune", "--older-than", "1ms", "--dry-run"), `would prune ${counts}`);
  assert.equal(await thread("prune", "--older-than", "1ms"), `pruned ${counts}`);
  const log = await bus.ok(["thread", "log", "--json"]);
  assert.deepEqual([JSON.parse(log.stdout).map(({ Body }) => Body), log.stderr], [["held", "open?"], ""]);
  await thread("answer", "4", "--as", "bob", "still here");
  await thread("release", "db", "--as", "ada");
  assert.equal((await bus.run(["thread", "prune", "--older-than", "0s"])).code, 2);
});
