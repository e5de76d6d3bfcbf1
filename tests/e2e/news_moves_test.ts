import assert from "node:assert/strict";
import { onHerdr } from "../herdr/rig.ts";
import { hook } from "../hook/program_driver.ts";
import { e2e, type Sandbox, type Tmux } from "../support/e2e.ts";

type Env = Record<string, string>;

function post(bus: Sandbox, env: Env, text: string) {
  return bus.ok(["thread", "event", "--as", "bob", text], { env });
}

/** The texts of the events that ada is told of. */
async function heard(bus: Sandbox, env: Env, event: string): Promise<string[]> {
  const text: string = (await hook(bus, "ada", event, {}, env))?.hookSpecificOutput.additionalContext ?? "";
  assert.doesNotMatch(text, /Left out/);
  return [...text.matchAll(/event from bob: "(.*)"/g)].map((match) => match[1]!);
}

/** Moves ada in mid-turn from the workspace of `left` to that of `joined`, and checks what she hears after it. */
async function checkMove(bus: Sandbox, envs: Record<"ada" | "left" | "joined", Env>, move: () => unknown) {
  const { ada, left, joined } = envs;
  await hook(bus, "ada", "SessionStart", {}, ada);
  await post(bus, joined, "history of the new one");
  await post(bus, left, "before the move");
  assert.deepEqual(await heard(bus, ada, "UserPromptSubmit"), ["before the move"]);
  await move();
  await post(bus, left, "in the old one");
  await post(bus, joined, "in the new one");
  assert.deepEqual(await heard(bus, ada, "PostToolUse"), ["in the new one"]);
  await post(bus, left, "in the old one again");
  await post(bus, joined, "in the new one again");
  await hook(bus, "ada", "Stop", {}, ada);
  assert.deepEqual(await heard(bus, ada, "UserPromptSubmit"), ["in the new one again"]);
}

async function twoWindows(tmux: Tmux) {
  const [left, joined] = [await tmux.newWindow(), await tmux.newWindow()];
  const split = async (pane: string) => (await tmux.run("split-window", "-dP", "-F#{pane_id}", "-t", pane)).trim();
  const [ada, other] = [await split(left), await split(joined)];
  const envs = { ada: await tmux.envOf(ada), left: await tmux.envOf(left), joined: await tmux.envOf(joined) };
  return { ada, other, envs };
}

for (const command of ["join-pane", "swap-pane"]) {
  e2e(`after ${command} an agent hears its new window's thread, and not the old`, async (bus) => {
    const tmux = await bus.tmux();
    const { ada, other, envs } = await twoWindows(tmux);
    await checkMove(bus, envs, () => tmux.run(command, "-d", "-s", ada, "-t", other));
  });
}

e2e("after break-pane an agent leaves its thread, and hears the one that its new window gets", async (bus) => {
  const tmux = await bus.tmux();
  const { ada, envs } = await twoWindows(tmux);
  await post(bus, envs.left, "before the move");
  assert.deepEqual(await heard(bus, envs.ada, "SessionStart"), ["before the move"]);
  await tmux.run("break-pane", "-d", "-s", ada);
  const primer = (await hook(bus, "ada", "SessionStart", { source: "compact" }, envs.ada)).hookSpecificOutput;
  assert.match(primer.additionalContext, /Thread: this workspace's, made at the first post/);
  await post(bus, envs.left, "in the old one");
  await post(bus, envs.ada, "in the new one");
  assert.deepEqual(await heard(bus, envs.ada, "PostToolUse"), ["in the new one"]);
});

onHerdr("after a move in herdr an agent hears its new workspace's thread, and not the old", async (herdr, bus) => {
  const [ada, left, joined] = [herdr.bare(), herdr.bare(), herdr.bare(undefined, { workspace: "docs" })];
  const envs = { ada: herdr.envOf(ada), left: herdr.envOf(left), joined: herdr.envOf(joined) };
  await checkMove(bus, envs, () => herdr.move(ada, "docs"));
});

onHerdr("a hook does not ask its multiplexer while the bus has no new event", async (herdr, bus) => {
  const env = herdr.envOf(herdr.bare());
  await hook(bus, "ada", "SessionStart", {}, env);
  const calls = `${bus.root}/calls`;
  const program = `${bus.root}/counting-herdr`;
  Deno.writeTextFileSync(calls, "");
  Deno.writeTextFileSync(program, `#!/bin/sh\necho >> ${calls}\nexec ${env.HERDR_BIN_PATH} "$@"\n`, { mode: 0o755 });
  const counted = { ...env, HERDR_BIN_PATH: program };
  assert.deepEqual(await heard(bus, counted, "PostToolUse"), []);
  assert.equal(Deno.readTextFileSync(calls), "");
  await post(bus, env, "news");
  assert.deepEqual(await heard(bus, counted, "PostToolUse"), ["news"]);
  assert.notEqual(Deno.readTextFileSync(calls), "");
});
