import assert from "node:assert/strict";
import { openRegistry } from "../../../src/agents/registry/registry.ts";
import { socketAddress } from "../../../src/client/address.ts";
import { tellOfFreeLeases } from "../../../src/leases/notices/chore.ts";
import { listMentions } from "../../../src/mentions/outbox.ts";
import type { Context } from "../../../src/ops/context.ts";
import { claimLeases } from "../../../src/ops/leases/claim.ts";
import { releaseLeases } from "../../../src/ops/leases/release.ts";
import { leaseStatus } from "../../../src/ops/leases/status.ts";
import type { Store } from "../../../src/store/store.ts";
import { withStore, type World } from "../../support/store.ts";
import { handleHook } from "../handle.ts";

export const MINUTE = 60_000;
export const BROWSE = { tool_name: "mcp__playwright__click", tool_input: {}, tool_use_id: "browse" };

const RULES = `
[[lease]]
resource = "browser"
tools = ["mcp__playwright__*"]
commands = ["chromium"]

[[lease]]
resource = "tests"
commands = ["npm test"]
slots = 2
`;

/** The fields of a call of Claude Code's shell tool. */
export function bash(command: string, id = command, fields = {}) {
  return { tool_name: "Bash", tool_input: { command }, tool_use_id: id, ...fields };
}

function busOf(store: Store, world: World) {
  const registry = openRegistry(store, world.env);
  const cwd = Deno.realPathSync(world.env.HOME!);
  const contextOf = (name: string, env = {}): Context => ({
    ...registry,
    caller: {
      env: { ...world.env, MUXBUS_ID: name, MUXBUS_PID: "1", ...env },
      ...{ cwd, pid: undefined, processes: () => [], signal: new AbortController().signal },
    },
    // No daemon can start on this.
    socket: { ...socketAddress(world.env), path: "/dev/null/socket" },
    warn: (text) => assert.match(text, /^waiting up to/),
  });
  const agent = (name: string, { kind = "claude", env = {} } = {}) => {
    /** The text of the hook's reply, or "". */
    const fire = async (event: string, fields = {}): Promise<string> => {
      const payload = { hook_event_name: event, session_id: name, cwd, ...fields };
      // deno-lint-ignore no-explicit-any
      const reply: any = (await handleHook(contextOf(name, env), { payload, kind })).reply;
      const output = reply?.hookSpecificOutput;
      return output?.permissionDecisionReason ?? output?.additionalContext ?? reply?.reason ?? reply?.deny ?? "";
    };
    return {
      fire,
      begin: (call: object) => fire("PreToolUse", call),
      end: (call: object) => fire("PostToolUse", call),
      news: () => fire("PostToolUse", bash("true")),
      claim: (resource: string, terms = {}) => claimLeases(contextOf(name), { resources: [resource], ...terms }),
      release: (resource: string) => releaseLeases(contextOf(name), { resources: [resource] }),
    };
  };
  return {
    ...{ store, world, cwd, registry, contextOf, agent },
    held: async () => (await leaseStatus(contextOf("pat"))).holds.map((hold) => `${hold.resource} ${hold.holder.name}`),
    /** Does the daemon's chore, and gives those who have a notice in the outbox. */
    async woken() {
      await tellOfFreeLeases(registry);
      return await this.outbox();
    },
    outbox: async () => (await store.read((reader) => listMentions(reader))).map(({ recipient }) => recipient.name),
  };
}

export type Bus = ReturnType<typeof busOf>;
export type Agent = ReturnType<Bus["agent"]>;

/** A test on a real store with two rules, and three agents in mid-turn whose hooks run in this process. */
export function ruleTest(name: string, body: (bus: Bus, ada: Agent, bob: Agent, cyd: Agent) => Promise<void>): void {
  Deno.test(name, () =>
    withStore(async (store, world) => {
      await Deno.mkdir(world.dir);
      await Deno.writeTextFile(`${world.dir}/config.toml`, RULES);
      const bus = busOf(store, world);
      const [ada, bob, cyd] = ["ada", "bob", "cyd"].map((name) => bus.agent(name)) as [Agent, Agent, Agent];
      for (const agent of [ada, bob, cyd]) await agent.fire("UserPromptSubmit", { prompt: "go", prompt_id: "one" });
      await body(bus, ada, bob, cyd);
    }));
}
