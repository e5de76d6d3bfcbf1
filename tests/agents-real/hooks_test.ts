import assert from "node:assert/strict";
import { eachAgent } from "./rig.ts";
import { CLAIMS, NEWS, RESUME, STATE } from "./rig/chapters.ts";
import { Member } from "./rig/member.ts";

// One start for all the chapters, since a start takes longer than most of them. They go on after one has failed.
eachAgent("after setup it reports, hears and keeps off claimed files", async (agent, bus) => {
  const member = new Member("ada", agent, bus);
  assert.match(await member.muxbus("setup"), new RegExp(`^${agent.name}: wired`));
  await member.post("event", "the staging database was reset");
  await member.join();

  const failures: string[] = [];
  for (const [name, chapter] of Object.entries({ ...STATE, ...NEWS, ...CLAIMS, ...RESUME })) {
    try {
      await chapter(member);
      await agent.idle();
      console.log(`${agent.name}: ${name}: ok`);
    } catch (error) {
      failures.push(name);
      console.log(
        `${agent.name}: ${name}: FAILED\n${(error as Error).stack?.replace(/\n +at async e2e[^]*/, "")}\n${
          (await agent.screen()).replace(/^[\s─▀▄┃]*\n/gm, "")
        }`,
      );
      agent.model.clearScript();
      if ((await agent.read()).menu) await agent.press("Escape");
      await agent.idle();
    }
  }
  assert.deepEqual(failures, []);
}, { deadlineMs: 600_000 });
