import assert from "node:assert/strict";
import { join } from "node:path";
import { recordsOf } from "../archive/rig.ts";
import { onHerdr } from "../herdr/rig.ts";
import { StandIn } from "../herdr/stand_in.ts";
import { e2e, type Sandbox, until, writeExecutable } from "../support/e2e.ts";
import { isAlive } from "../support/process.ts";

// It tells its hooks of a session with one prompt, logs how it was started, and waits.
const CLAUDE = `#!/bin/sh
hook() { echo "{\\"hook_event_name\\":\\"$1\\",\\"session_id\\":\\"s-\${MUXBUS_ID#*/}\\",\\"source\\":\\"startup\\"}" | muxbus hook; }
hook SessionStart
[ "$MUXBUS_ID" = shop/blank ] || hook UserPromptSubmit
[ "$MUXBUS_ID" = shop/left ] && hook SessionEnd
printf '%s|' $$ "$MUXBUS_ID" "$PWD" "$CLAUDE_CONFIG_DIR" "$@" | tr '\\n' '~' | sed 's/$/\\n/' >> "$HOME/starts"
read line
`;

/** Installs the stand-in. The function that it returns waits for the next `count` starts. */
async function watchStarts(bus: Sandbox) {
  await writeExecutable(join(bus.bin, "claude"), CLAUDE);
  let seen = 0;
  return async (count: number) => {
    const read = () => Deno.readTextFileSync(join(bus.home, "starts")).split("\n").slice(seen, -1);
    await until(() => read().length >= count, `${count} starts`);
    const lines = read();
    seen += lines.length;
    return {
      pids: lines.map((line) => parseInt(line)),
      starts: lines.map((line) => line.replace(/^\d+\|/, "").replaceAll(bus.root, "")).sort(),
    };
  };
}

e2e("after a tmux restart, resume --all brings back those that died, once and as they were started", async (bus) => {
  const [tmux, next] = [await bus.tmux(), await watchStarts(bus)];
  const env = { ...await tmux.envOf(tmux.pane), MUXBUS_ID: "boss" };
  const spawn = (id: string, ...command: string[]) =>
    bus.ok(["spawn", "--id", id, "--window", "shop", "--", ...command], { env });
  await spawn("shop/a", "env", "CLAUDE_CONFIG_DIR=/own", "claude", "--model", "big", "fix the build");
  await spawn("shop/blank", "claude", "--verbose");
  for (const id of ["shop/left", "shop/stopped", "other/c"]) await spawn(id, "claude");
  await tmux.type(tmux.pane, "cd ../home; MUXBUS_ID=shop/b claude -p --tools '' --name 'two words' hello");
  const { pids } = await next(6);
  await bus.ok(["stop", "--id", "shop/stopped", "--force"]);
  assert.equal((await bus.ok(["resume", "--all"])).stdout, "no agent has died\n");
  await tmux.restart();
  await until(() => !pids.some(isAlive), "the agents to die");

  const rivals = await Promise.all([1, 2].map(() => bus.json(["resume", "--all", "--prefix", "shop/", "--json"])));
  const resumed = rivals.flatMap(({ resumed }) => resumed.map(({ id }: { id: string }) => id));
  assert.deepEqual(resumed.sort(), ["shop/a", "shop/b", "shop/blank"]);
  assert.deepEqual((await next(3)).starts, [
    "shop/a|/work|/own|--resume|s-a|--model|big|",
    "shop/blank|/work||--verbose|",
    "shop/b|/home||--resume|s-b|--tools||--name|two words|",
  ]);
  assert.equal(await tmux.run("display", "-p", "-t", "main:shop", "#{window_panes}"), "2");
  assert.match((await bus.run(["resume", "--id", "shop/a", "--pane", "%0"])).stderr, /shop\/a is still running/);
  assert.match((await bus.ok(["history", "--id", "shop/a"])).stdout, /died.*\n.*resumed/);

  await bus.ok(["remove", "--id", "other/c"]);
  assert.equal((await bus.ok(["resume", "--all"])).stdout, "no agent has died\n");
  await bus.ok(["resume", "--id", "other/c"]);
  assert.deepEqual((await next(1)).starts, ["other/c|/work||--resume|s-c|"]);

  // Each keeps its lead, also one whose record had gone, and so does a copy of the bus.
  const copy = { MUXBUS_HOME: join(bus.root, "copy") };
  await bus.ok(["import", "-"], { env: copy, stdin: (await bus.ok(["export"])).stdout });
  const led = recordsOf((await bus.ok(["export"], { env: copy })).stdout, "agent")
    .filter(({ lead, spawned, state }) => lead === "boss" && spawned && state !== "ended");
  assert.deepEqual(led.map(({ id }) => id).sort(), ["other/c", "shop/a", "shop/blank"]);
});

e2e("nushell, which has no &&, is given a script to run", async (bus) => {
  const [tmux, next] = [await bus.tmux(), await watchStarts(bus)];
  const env = await tmux.envOf(tmux.pane);
  await bus.ok(["spawn", "--id", "a", "--", "claude"], { env });
  Deno.kill((await next(1)).pids[0]!, "SIGKILL");
  // Only its name makes this a nushell.
  await bus.sh(`cp "$(command -v bash)" ${bus.bin}/nu`);
  const pane = await tmux.newWindow("PS1='ready> ' exec nu --norc");
  await tmux.waitFor(pane, "ready>");
  await bus.ok(["resume", "--id", "a", "--pane", pane], { env });
  assert.deepEqual((await next(1)).starts, ["a|/work||--resume|s-a|"]);
  assert.match(await tmux.run("capture-pane", "-pJ", "-t", pane), /^ready> \/bin\/sh \S+ *\n/);
});

e2e("resume gives bash, zsh and fish the same words, and no alias doubles a flag", async (bus) => {
  const [tmux, next] = [await bus.tmux(), await watchStarts(bus)];
  const env = await tmux.envOf(tmux.pane);
  const shells = ["fish --no-config", "bash --norc", "zsh -f"];
  // An odd text goes through a script, which is the same for every shell.
  for (const [id, text, count] of [["plain", "two $words", 3], ["odd", "it's a\\\n\t!! \\\\", 1]] as const) {
    await bus.ok(["spawn", "--id", id, "--", "claude", "--system-prompt", text], { env });
    let { pids } = await next(1);
    for (const shell of shells.slice(0, count)) {
      Deno.kill(pids[0]!, "SIGKILL");
      const pane = await tmux.newWindow(`exec ${shell}`);
      await tmux.type(pane, "alias claude='claude --doubled'; echo re''ady");
      await tmux.waitFor(pane, "ready");
      await bus.ok(["resume", "--id", id, "--pane", pane], { env });
      const started = await next(1);
      assert.deepEqual(started.starts, [`${id}|/work||--resume|s-${id}|--system-prompt|${text.replace("\n", "~")}|`]);
      pids = started.pids;
    }
  }
});

onHerdr("in herdr, an agent whose pane has closed is resumed in a new one, and stopped", async (herdr, bus) => {
  const [env, next] = [herdr.envOf(herdr.bare()), await watchStarts(bus)];
  // The stand-in does not close a pane when its program ends, so the pane's terminal must stay too.
  if (herdr instanceof StandIn) await herdr.tmux.run("set-option", "-g", "remain-on-exit", "on");
  const pane = (await bus.ok(["spawn", "--id", "ada", "--", "claude", "--verbose", "go"], { env })).stdout.trim();
  const first = await next(1);
  Deno.kill(first.pids[0]!, "SIGKILL");
  if (herdr instanceof StandIn) herdr.closePane(herdr.pane(pane));
  await until(() => !first.pids.some(isAlive) && herdr.state().panes.length === 1, "the agent and its pane to go");
  await bus.ok(["resume", "--all"], { env });
  const { starts, pids } = await next(1);
  assert.deepEqual(starts, ["ada|/work||--resume|s-ada|--verbose|"]);
  await bus.ok(["stop", "--id", "ada", "--force"], { env });
  assert.ok(!pids.some(isAlive));
  await until(() => herdr.state().panes.length === 1, "its pane to close");
});
