import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { listenSocket } from "../../src/platform/unix_socket.ts";
import { e2e, quote, until, writeExecutable } from "../support/e2e.ts";

const NASTY = `odd "it's" $(touch ran) \\ a:b!`;

// Each shell loads the script as its users would, and has a prompt of its own.
const SHELLS = {
  bash: { start: "--noprofile --norc", load: `eval "$(muxbus completions bash)"; PS1='ready''> '`, list: 2 },
  zsh: {
    start: "-f",
    load: "muxbus completions zsh > ~/_muxbus; fpath=(~ $fpath); autoload compinit; compinit -uD; PS1='ready''> '",
    list: 1,
  },
  fish: {
    start: "--no-config --private",
    load: "set fish_autosuggestion_enabled 0; muxbus completions fish | source; " +
      "function fish_prompt; printf 'ready%s ' '>'; end",
    list: 1,
  },
};

for (const [shell, { start, load, list }] of Object.entries(SHELLS)) {
  const program = Deno.env.get("PATH")?.split(delimiter).map((dir) => join(dir, shell)).find(existsSync);

  e2e(`${shell} completes commands, live values and files at Tab`, async (bus) => {
    await bus.ok(["thread", "new", "billing"]);
    await bus.ok(["thread", "claim", "--as", "ada", NASTY, "path:/shop/src"]);
    Deno.writeTextFileSync(join(bus.cwd, "two words.txt"), "");
    await writeExecutable(join(bus.bin, "args"), `#!/bin/sh\nprintf '[%s]' "$@"; echo`);
    const tmux = await bus.tmux();
    const pane = await tmux.newWindow(`exec ${quote(program!)} ${start} -i`);
    const keys = (...names: string[]) => tmux.run("send-keys", "-t", pane, ...names);
    await tmux.type(pane, load);
    await tmux.waitFor(pane, "ready>");

    // The completed line is then given to `args`, which shows how the shell reads it.
    let count = 0;
    const completes = async (typed: string, ...last: string[]) => {
      await keys("-l", `muxbus ${typed}\t`);
      await keys("-l", ` end${++count}`);
      await keys("C-a");
      await tmux.type(pane, "args ");
      const screen = await tmux.waitFor(pane, `[end${count}]`);
      assert.ok(screen.includes(`${last.map((word) => `[${word}]`).join("")}[end${count}]`), `${typed}\n${screen}`);
    };
    await completes("thread log --thread bi", "--thread", "billing");
    await completes("--socket none thread log --thread=bi", "--thread=billing");
    await completes("thread log --kind note,ev", "note,event");
    await completes("thread release path:/sh", "release", "path:/shop/src");
    await completes("thread release od", "release", NASTY);
    await completes("thread release 'odd ", "release", NASTY);
    await completes('thread release "odd ', "release", NASTY);
    await completes("thread release odd\\ ", "release", NASTY);
    await completes("guard two\\ w", "guard", "two words.txt");
    await completes("--socket=tw", "--socket=two words.txt");
    await completes("thread claim path:tw", "claim", "path:two words.txt");
    await completes("thread with db -- cat tw", "cat", "two words.txt");
    assert.ok(!existsSync(join(bus.cwd, "ran")));

    await keys("-l", `muxbus thread cl${"\t".repeat(list)}`);
    await tmux.waitFor(pane, /\bclaim\b[^[]*\bclose\b/);
  }, { skip: !program && `${shell} is not installed; scripts/dev test installs it` });
}

e2e("agents and open asks are offered, with what tells them apart", async (bus) => {
  await bus.ok(["report", "--id", "shop/api", "--state", "working"]);
  await bus.ok(["report", "--id", "shop/\x1b[31m", "--state", "idle"]);
  await bus.run(["thread", "ask", "--as", "ada", "drop\nit?"]);
  const offered = async (line: string) => (await bus.ok(["__complete", "fish", line])).stdout;
  assert.equal(await offered("muxbus send --id sh"), "values\nshop/api\tworking\n");
  assert.match(await offered("muxbus thread answer "), /^values\n\d+\tdrop it\?\n$/);

  await until(() => bus.daemonPid(), "the daemon");
  const env = { MUXBUS_HOME: join(bus.root, "elsewhere") };
  const { stdout } = await bus.ok(["__complete", "fish", `muxbus --socket ${bus.socket} get --id `], { env });
  assert.equal(stdout, "values\nshop/api\tworking\n");
});

e2e("completing creates nothing, and is silent about a damaged store or a mute daemon", async (bus) => {
  const offered = async (line: string) => {
    const { stdout, stderr } = await bus.ok(["__complete", "bash", `muxbus ${line} `, ""]);
    assert.equal(stderr, "");
    return stdout.split("\n").slice(1).join("");
  };
  const lines = ["thread rm", "get --id", "thread release", "thread answer"];
  assert.deepEqual(await Promise.all(lines.map(offered)), ["global", "", "", ""]);
  assert.ok(!existsSync(bus.state));

  Deno.mkdirSync(bus.state);
  Deno.writeTextFileSync(join(bus.state, "store.db"), "not a database ".repeat(100));
  const mute = await listenSocket(join(bus.root, "mute.sock"));
  try {
    assert.deepEqual(await Promise.all(["thread rm", `--socket ${bus.root}/mute.sock get --id`].map(offered)), [
      "",
      "",
    ]);
  } finally {
    mute.close();
  }
});
