import assert from "node:assert/strict";
import { e2e, type Sandbox } from "../support/e2e.ts";
import { Agent } from "./rig/agent.ts";
import type { Ability, Driver } from "./rig/driver.ts";
import { claude } from "./rig/drivers/claude.ts";
import { codex } from "./rig/drivers/codex.ts";
import { copilot } from "./rig/drivers/copilot.ts";
import { gemini } from "./rig/drivers/gemini.ts";
import { opencode } from "./rig/drivers/opencode.ts";
import { pi } from "./rig/drivers/pi.ts";
import { qwen } from "./rig/drivers/qwen.ts";
import { traceHooks } from "./rig/trace.ts";

export type { Agent, StartOptions } from "./rig/agent.ts";
export { type Hold, LAST_WORD, type ModelRequest, type Step } from "./rig/model.ts";

// Each step has its own deadline, so this one only ends a test that hangs between them.
const TEST_MS = 1_200_000;

/** Every agent that the rig can run. */
export const DRIVERS: Driver[] = [claude, codex, gemini, opencode, copilot, pi, qwen];

/** Options of a test on the real agents. */
export interface EachAgentOptions {
  /** Why it cannot run on some of them. */
  skip?: Partial<Record<Driver["name"], string>>;
  /** It is skipped on those that lack this. */
  needs?: Ability;
  /** The one agent that it concerns. */
  only?: Driver["name"];
}

/** Registers one test per agent, named "AGENT: NAME". `body` gets the agent with its settings written, not started. */
export function eachAgent(
  name: string,
  body: (agent: Agent, bus: Sandbox) => Promise<void>,
  { skip = {}, needs, only }: EachAgentOptions = {},
): void {
  for (const driver of DRIVERS.filter((each) => each.name === (only ?? each.name))) {
    e2e(`${driver.name}: ${name}`, async (bus) => {
      const outside = Deno.networkInterfaces().filter((each) => each.name !== "lo");
      assert.deepEqual(outside, [], "real agents run only with no network; use `scripts/dev test:agents`");
      const traces = Deno.env.get("TRACE_HOOKS");
      if (traces) await traceHooks(bus, `${traces}/${driver.name}.trace`);
      const agent = new Agent(driver, bus, await bus.tmux());
      try {
        await agent.seed();
        await body(agent, bus);
      } catch (error) {
        // The runner tells why only at the end of a long run, and the screen is gone by then.
        console.log(`${driver.name}: ${name}: FAILED\n${Deno.inspect(error)}\n${await agent.screen().catch(String)}`);
        throw error;
      } finally {
        await agent.dispose();
      }
    }, { skip: skip[driver.name] ?? (needs && driver.lacks?.[needs]), deadlineMs: TEST_MS });
  }
}
