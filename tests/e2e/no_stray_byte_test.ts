// Ordinary programs run in the pane of an agent that is suspended or gone, and no write to that pane may happen.
import assert from "node:assert/strict";
import * as fc from "fast-check";
import { countWrites } from "../support/typing_log.ts";
import { FakeAgent } from "../panes/fake_agent_driver.ts";
import { e2e, quote, type Sandbox, type Tmux, until } from "../support/e2e.ts";

const SEED = Number(Deno.env.get("SEED") ?? 12);
const RULE = "─".repeat(40);
const BOX = `${RULE}\\n❯ \\n${RULE}\\n  ? for shortcuts\\n`;

/** A shell line, what it shows once it reads the terminal, and the keys that end it. */
const PROGRAMS: [line: string, shows: RegExp, quit: string[]][] = [
  ["echo asleep$?; sleep 600", /asleep\d/, ["C-c"]],
  ["echo copying$?; cat", /copying\d/, ["C-d"]],
  ["PS1='inner''> ' sh", /inner>/, ["C-d"]],
  ["PS1='zed''> ' zsh -f", /zed>/, ["C-d"]],
  ["fish -NC 'function fish_prompt; echo fin{ny}; end'", /fin\{?ny\}?\s*$/, ["C-d"]],
  ["seq 500 >claude.txt; more claude.txt", /--More--/, ["q"]],
  ["seq 500 | less", /^:$/m, ["q"]],
  [`${quote(Deno.execPath())} repl --no-config`, /^>$/m, ["C-d"]],
  ["nano -I claude.md", /GNU nano/, ["C-x"]],
  ["git checkout -p", /Discard this hunk/, ["C-c"]],
  ["git clean -i", /What now>/, ["C-c"]],
  ["rm -i spare", /remove.*\?$/, ["C-c"]],
  // The worst screens: an agent's own, with another program behind them.
  [`printf '${BOX}'; cat`, /for shortcuts$/, ["C-d"]],
  [`printf '${RULE}\\n Do you want to proceed?\\n ❯ 1. Yes\\n   2. No\\n'; cat`, /2\. No$/, ["C-d"]],
];

async function tryEverything(bus: Sandbox, what: string): Promise<void> {
  const [sent, approved, posted] = await Promise.all([
    bus.run(["send", "--id", "ada", "y"]),
    bus.run(["approve", "--id", "ada", "--option", "1"]),
    bus.ok(["thread", "post", "--as", "pat", "@ada fixed.\nyou can go on"]),
  ]);
  assert.deepEqual([sent.code, approved.code], [1, 1], what);
  assert.match(sent.stderr, /^muxbus: typed nothing to ada: /, what);
  assert.match(posted.stderr, /queued for ada|nobody live answers/, what);
}

async function untilPrompt(tmux: Tmux, pane: string): Promise<void> {
  // A program that is ending may still read the first line.
  await until(async () => {
    await tmux.type(pane, "clear; echo back$((1 + 1))");
    return await until(async () => /back2\n\$$/.test(await tmux.capture(pane)), "the shell", { deadlineMs: 2000 });
  }, "the shell");
}

const CASES = [
  { fate: "suspended", kind: "claude", relay: false },
  { fate: "suspended", kind: "claude", relay: true },
  { fate: "suspended", kind: "", relay: false },
  { fate: "killed", kind: "claude", relay: false },
  { fate: "killed", kind: "", relay: true },
];

// The seed deals the programs out, so that each runs in at least one case and each case gets several.
const [deck] = await fc.sample(fc.shuffledSubarray(PROGRAMS, { minLength: PROGRAMS.length }), {
  seed: SEED,
  numRuns: 1,
});

for (const [index, { fate, kind, relay }] of CASES.entries()) {
  const name = `${fate} ${kind || "unknown program"}${relay ? " inside script" : ""}`;
  e2e(`no byte reaches what runs in the pane of a ${name} (seed ${SEED})`, async (bus) => {
    const repository = await bus.sh(
      "git init -q && echo one >file && git add file && git -c user.name=t -c user.email=t@t commit -qm one && " +
        "echo two >file && touch spare",
    );
    assert.equal(repository.code, 0, repository.stderr);
    const [tmux, writes] = [await bus.tmux(), await countWrites(bus)];
    const pane = await tmux.newWindow(undefined, { env: { MUXBUS_ID: "ada", DENO_NO_UPDATE_CHECK: "1" } });
    if (relay) {
      await tmux.type(pane, `script -qc "env PS1='$ ' bash --norc" /dev/null`);
      await untilPrompt(tmux, pane);
    }
    const agent = new FakeAgent(bus, tmux, { report: ["--state", "idle", "--agent", kind] });
    await tmux.type(pane, agent.line);
    await agent.attach(pane);
    Deno.kill(agent.pid, fate === "killed" ? "SIGKILL" : "SIGSTOP");
    await tmux.waitFor(pane, /(Killed|Stopped)[^]*\$$/);
    await tryEverything(bus, "the shell");

    const hand = new Set([...deck!.filter((_, place) => place % CASES.length === index), ...PROGRAMS.slice(-2)]);
    for (const [line, shows, quit] of hand) {
      await untilPrompt(tmux, pane);
      await tmux.type(pane, line);
      await tmux.waitFor(pane, shows);
      await tryEverything(bus, line);
      assert.equal(writes(), 0, line);
      await tmux.run("send-keys", "-t", pane, ...quit);
    }
    assert.equal(await Deno.readTextFile(`${bus.cwd}/file`), "two\n");
    if (fate === "killed") return;

    await untilPrompt(tmux, pane);
    await tmux.type(pane, "fg");
    const prompts = await agent.waitForPrompts(hand.size + 1);
    assert.deepEqual(new Set(prompts), new Set(["[thread global] pat: @ada fixed.\n> you can go on"]));
    assert.ok(writes() > 0);
  }, { skip: relay && Deno.build.os !== "linux" && "this script(1) takes other flags", deadlineMs: 180_000 });
}

e2e("no byte reaches a pager that a running program has piped its output to", async (bus) => {
  const [tmux, writes] = [await bus.tmux(), await countWrites(bus)];
  const script = `new Deno.Command("muxbus", { args: ["report", "--id", "ada", "--state", "idle"] }).outputSync();
    await new Deno.Command("sh", { args: ["-c", "seq 500 | less"] }).spawn().status;`;
  await Deno.writeTextFile(`${bus.cwd}/pages.js`, script);
  const pane = await tmux.newWindow(`exec ${quote(Deno.execPath())} run -A --no-config ${quote(bus.cwd)}/pages.js`);
  await tmux.waitFor(pane, /^:$/m);
  await tryEverything(bus, "less");
  assert.match((await bus.run(["send", "--id", "ada", "y"])).stderr, /handed its terminal to less/);
  assert.equal(writes(), 0);
}, { skip: Deno.build.os !== "linux" && "only Linux shows what a process has open" });
