import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { eachAgent } from "./rig.ts";
import { Member } from "./rig/member.ts";

eachAgent("with its sandbox on, the allowed commands work, and any other program stays inside", async (agent, bus) => {
  const member = new Member("ada", agent, bus);
  Deno.symlinkSync("muxbus", join(bus.bin, "bermuda"));
  await member.muxbus("setup", "claude");
  // Where `/sandbox` puts it.
  Deno.mkdirSync(join(bus.cwd, ".claude"));
  const settings = { sandbox: { enabled: true, failIfUnavailable: true } };
  Deno.writeTextFileSync(join(bus.cwd, ".claude/settings.local.json"), JSON.stringify(settings));
  await member.join(agent.driver.unattended.args);
  await member.greet();
  const outside = join(bus.home, "outside");
  const lines = {
    touch: `touch ${outside}`,
    event: "muxbus thread event 'the schema changed'",
    claim: "bermuda thread claim db --ttl 5m",
    peek: "muxbus peek --id ada",
    bare: "muxbus ping",
    wrapped: `muxbus thread with port --ttl 1m -- touch ${outside}`,
    chained: `muxbus thread status; touch ${outside}`,
    pinged: "sh -c 'muxbus ping'",
    peeked: "sh -c 'muxbus peek --id ada'",
    examined: "sh -c 'muxbus doctor'",
  };
  await member.turn("use the bus", ...Object.values(lines).map((shell) => ({ shell })));
  const said = Object.fromEntries(Object.keys(lines).map((name, index) => [name, member.toolAnswers()[index]!]));

  assert.match(said.touch!, /Read-only file system/);
  assert.match(await member.muxbus("thread", "log", "--thread", "work"), /ada.*the schema changed/);
  assert.match(await member.muxbus("thread", "status"), /^db +ada/m);
  assert.match(said.peek!, /use the bus/);
  assert.match(said.bare!, /pong/);
  assert.match(said.wrapped!, /touch: .*Read-only file system/);
  assert.ok(!existsSync(outside));
  for (const text of [said.pinged!, said.peeked!]) assert.match(text, /a sandbox forbids/);
  assert.match(said.examined!, /fail +sandbox +cannot use a Unix socket/);
}, { only: "claude" });
