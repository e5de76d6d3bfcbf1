import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { eachAgent } from "./rig.ts";
import { Member } from "./rig/member.ts";
import { until } from "./rig/until.ts";

async function move(member: Member): Promise<void> {
  const { agent } = member;
  const { session } = await member.record();
  await agent.press("Left");
  await agent.shows("moved to the background");
  await until(async () => (await member.record()).session !== session, "the new session's id");
  await agent.press("Enter");
  await agent.idle();
}

eachAgent("a session is followed into the background host", async (agent, bus) => {
  const [ada, bob] = [new Member("ada", agent, bus), new Member("bob", agent, bus)];
  await ada.muxbus("setup");
  await ada.join();
  await ada.turn("say hello");
  await move(ada);
  assert.equal((await ada.record()).state, "done");
  const work = agent.model.hold();
  await ada.muxbus("send", "--id", "ada", "work in the host");
  await work.reached();
  assert.equal((await ada.reaches("working")).pane, agent.pane);
  work.release();
  await ada.reaches("done");

  // The host has ada's variables, and must not lend them to bob.
  await bob.join(["--permission-mode", "acceptEdits"]);
  await bob.turn("claim", { shell: "muxbus thread claim path:bobs.txt --ttl 10m" });
  await move(bob);
  const before = await ada.record();
  assert.match(await bob.turn("who are you", { shell: "muxbus thread whoami" }), /name +bob/);
  await bob.turn("write", { write: { path: "bobs.txt", content: "mine\n" } });
  assert.ok(existsSync(join(bus.cwd, "bobs.txt")), bob.toolAnswers().at(-1));
  assert.match(await bob.turn("release", { shell: "muxbus thread release path:bobs.txt" }), /released/);
  assert.deepEqual(await ada.record(), before);

  // A session that is started from the list is a third agent, and its input box is not bob's.
  await agent.press("Left");
  await agent.shows("describe a task");
  await agent.paste("a job of its own");
  await agent.shows("a job of its own");
  await agent.press("Enter");
  await agent.model.heard("a job of its own");
  await agent.shows("enter to open");
  await agent.press("Enter");
  await agent.idle();
  const refusal = await bus.run(["send", "--id", "bob", "for bob alone"]);
  assert.match(refusal.stderr, /another session/);
  assert.equal((await bus.json<unknown[]>(["list", "--json"])).length, 3);

  // The session outlives its pane.
  await agent.tmux.run("kill-pane", "-t", agent.pane);
  await until(async () => (await bob.record()).pane === null, "bob to have no pane");
  assert.equal((await bob.record()).state, "done");
}, { only: "claude" });
