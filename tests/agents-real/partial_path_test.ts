import assert from "node:assert/strict";
import { join } from "node:path";
import { eachAgent } from "./rig.ts";
import { Member } from "./rig/member.ts";

eachAgent("an edit by a partial path is denied while the file is held, and lands there after", async (agent, bus) => {
  const member = new Member("ada", agent, bus);
  const file = join(bus.cwd, "src/auth/login.txt");
  await Deno.mkdir(join(bus.cwd, "src/auth"), { recursive: true });
  await Deno.writeTextFile(file, "one\n");
  await member.muxbus("setup");
  const env = { MUXBUS_ID: "grace", MUXBUS_PID: "grace" };
  await bus.ok(["thread", "claim", "path:src/auth/**", "--ttl", "10m"], { env });
  await member.join(["--approval-mode", "auto_edit"]);
  const edit = { call: agent.driver.tools.edit("auth/login.txt", "one", "two") };

  assert.match(await member.turn("edit it", edit), /src\/auth\/login\.txt is held by grace/);
  assert.equal(await Deno.readTextFile(file), "one\n");
  // The release wakes it.
  agent.model.script(edit, { say: "Edited." });
  await bus.ok(["thread", "release", "path:src/auth/**"], { env });
  await agent.model.heard("src/auth/login.txt is free now");
  await agent.shows("Edited.");
  assert.equal(await Deno.readTextFile(file), "two\n");
}, { only: "gemini" });
