import assert from "node:assert/strict";
import type { Agent } from "./agent.ts";
import type { Ability } from "./driver.ts";

class Skipped extends Error {}

/** Skips the rest of a chapter, with the reason, unless the agent has an ability. */
export function need(agent: Agent, ability: Ability): void {
  if (!agent.has(ability)) throw new Skipped(agent.driver.lacks![ability]);
}

/** Plays chapters in order on agents that start only once, since a start takes longer than most chapters. */
export async function playChapters<Cast extends [{ agent: Agent }, ...{ agent: Agent }[]]>(
  chapters: Record<string, (...cast: Cast) => Promise<void>>,
  ...cast: Cast
): Promise<void> {
  const agents = cast.map(({ agent }) => agent);
  const failures: string[] = [];
  for (const [name, chapter] of Object.entries(chapters)) {
    const title = `${cast[0].agent.name}: ${name}`;
    try {
      await chapter(...cast);
      for (const agent of agents) await agent.idle();
      console.log(`${title}: ok`);
    } catch (error) {
      if (error instanceof Skipped) {
        console.log(`${title}: skipped, since ${error.message}`);
        for (const agent of agents) await agent.idle();
        continue;
      }
      // The later chapters still run, so that one run shows every failure.
      failures.push(name);
      console.log(`${title}: FAILED\n${(error as Error).stack?.replace(/\n +at async e2e[^]*/, "")}`);
      for (const agent of agents) {
        console.log((await agent.screen()).replace(/^[\s─▀▄┃]*\n/gm, ""));
        agent.model.clearScript();
        if ((await agent.read()).menu) await agent.press("Escape");
        await agent.idle();
      }
    }
  }
  assert.deepEqual(failures, []);
}
