import assert from "node:assert/strict";
import { McpClient } from "../mcp/client.ts";
import { e2e } from "../support/e2e.ts";
import { serve, withPeers } from "../support/socket.ts";

const names = (count: number) => Array.from({ length: count }, (_, index) => `r${index}`);
const WHY = "x".repeat(32 * 1024);
const [TOO_MANY, TOO_LONG] = [/33 .*the limit is 32/, /32 resources, is over the limit of 400 KiB/];

e2e("too many resources, or too long a reason for them, are refused by their limit, without a wait", async (bus) => {
  await bus.ok(["thread", "claim", "r0", "--as", "ada"]);
  const refusal = async (verb: string, count: number, ...more: string[]) =>
    (await bus.run(["thread", verb, ...names(count), "--as", "bob", ...more])).stderr;
  const waiting = ["--ttl", "1m", "--wait", "1h"];
  assert.match(await refusal("claim", 33, ...waiting), TOO_MANY);
  assert.match(await refusal("with", 33, ...waiting, "--", "true"), TOO_MANY);
  assert.match(await refusal("release", 33), TOO_MANY);
  assert.match(await refusal("claim", 32, "--why", WHY, ...waiting), TOO_LONG);
  assert.match(await refusal("with", 32, "--why", WHY, ...waiting, "--", "true"), TOO_LONG);

  const requests: [string, object, RegExp][] = [
    ["claim", { resources: names(33), wait: "1h" }, TOO_MANY],
    ["release", { resources: names(33) }, TOO_MANY],
    ["claim", { resources: names(32), why: WHY, wait: "1h" }, TOO_LONG],
  ];
  await serve(bus);
  await using mcp = await McpClient.start(bus, "Some Editor");
  await withPeers(bus.socket, async (connect) => {
    const peer = await connect();
    for (const [verb, params, expected] of requests) {
      assert.match(await mcp.fails(verb, { ...params }), expected);
      assert.match((await peer.ask(`thread.${verb}`, { ...params, as: "bob" })).error.message, expected);
    }
  });
  assert.equal((await bus.json(["thread", "status", "--json"])).length, 1);
});
