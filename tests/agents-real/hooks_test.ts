import assert from "node:assert/strict";
import { eachAgent } from "./rig.ts";
import { CLAIMS, NEWS, RESUME, STATE } from "./rig/chapters.ts";
import { Member } from "./rig/member.ts";
import { playChapters } from "./rig/play.ts";

eachAgent("after setup it reports, hears and keeps off claimed files", async (agent, bus) => {
  const member = new Member("ada", agent, bus);
  assert.match(await member.muxbus("setup"), new RegExp(`^${agent.name}: wired`));
  await member.post("event", "the staging database was reset");
  await member.join();
  await playChapters({ ...STATE, ...NEWS, ...CLAIMS, ...RESUME }, member);
});
