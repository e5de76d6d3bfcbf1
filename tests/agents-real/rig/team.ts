import assert from "node:assert/strict";
import { join } from "node:path";
import { allProcesses, environmentHas } from "../../../src/platform/process/processes.ts";
import type { Sandbox } from "../../support/e2e.ts";
import type { Agent } from "./agent.ts";
import { Member, recordIn } from "./member.ts";
import { TIMEOUT, until } from "./until.ts";

/** Gives the agent's variables to every later pane, also those of a tmux server that muxbus starts. */
export async function shareVariables(agent: Agent, bus: Sandbox): Promise<void> {
  Object.assign(bus.env, agent.variables());
  for (const pair of Object.entries(agent.variables())) await agent.tmux.run("set-environment", "-g", ...pair);
}

/** Answers the dialogs before a member's first turn with `approve`, and waits for the end of that turn. */
export async function untilFirstAnswer(member: Member): Promise<void> {
  const { id, agent } = member;
  const next = async () => recordIn(await member.muxbus("wait", "--id", id, "--state", "done,blocked", ...TIMEOUT));
  while ((await next()).state === "blocked") {
    const { key } = (await agent.menu()).options.find(({ label }) => /^(Yes|Trust)/.test(label))!;
    await member.muxbus("approve", "--id", id, "--option", key);
  }
}

/** Has a member run a command that needs its flags, in a turn that still knows its first prompt, given once. */
export async function continueTalk(member: Member, firstPrompt: string, cwd: string): Promise<void> {
  const { id, agent, agent: { model } } = member;
  agent.pane = (await member.record()).pane!;
  const file = `${crypto.randomUUID()}.txt`;
  model.script({ shell: `touch "$HOME/${file}" && muxbus thread whoami > ${file}` }, { say: `Wrote ${file}.` });
  const before = model.requests.length;
  const sent = await member.bus.run(["send", "--id", id, "--wait", "--text", ...TIMEOUT, `write ${file}`]);
  assert.equal(sent.stdout.trim(), `Wrote ${file}.`, `${sent.stderr}\n${await agent.screen()}`);
  assert.ok(model.requests[before]!.text.includes(`write ${file}`), "a turn began unasked");
  assert.equal(member.timesHeard(firstPrompt), 1);
  assert.ok(Deno.readTextFileSync(join(cwd, file)).includes(id));
}

/** Waits until no process has an id that starts with `prefix` in this sandbox. */
export async function untilNoProcess(bus: Sandbox, prefix: string): Promise<void> {
  const left = () =>
    allProcesses().filter(({ pid }) =>
      environmentHas(pid, `HOME=${bus.home}\0`) && environmentHas(pid, `MUXBUS_ID=${prefix}`)
    );
  await until(() => left().length === 0, () => `the end of ${left().map(({ command }) => command)}`);
}
