// What a build of commit 0cab98c left behind. The files in tests/fixtures/upgrade must never be made again.
//
// store.jsonl has every key and value of a store which that build filled through its commands and its hook,
// in a sandbox with a tmux server. Only the facts of that run became placeholders: the sandbox's path, the host name,
// the pids and the times. The rig puts in those of its own panes, so the old agents and holders are alive.
//
// home.json has a home and a repository's hooks, before and after that build's `setup` of all four agents and of git.

import assert from "node:assert/strict";
import { join } from "node:path";
import { filesUnder } from "../../scripts/lib/project.ts";
import { payload, replyOf, roster } from "../hook/program_driver.ts";
import { findHarness } from "../../src/harnesses/harnesses.ts";
import { directCommand, hookCommand } from "../../src/setup/hook_command.ts";
import { snapshot } from "../setup/homes.ts";
import { e2e, quote, type Sandbox, until } from "../support/e2e.ts";
import { OldBus, oldFiles, restoreHome } from "./upgrade_rig.ts";

const KINDS = ["claude", "codex", "gemini", "opencode"];
const PID_100 = { env: { MUXBUS_PID: "100" } };
const ROSTER = [
  "%2 working s-unnamed %2",
  "builder working s-builder %1",
  "nightly working null -",
  "pat idle null %0",
];

const thread = (bus: Sandbox, line: string) => bus.json(["thread", ...line.split(" "), "--json"], PID_100);
const held = async (bus: Sandbox) => (await thread(bus, "status")).map(({ Resource }) => Resource);
const hooksIn = (text: string) => JSON.parse(text).hooks;

/** Calls the hook from a pane, by the command that the old setup wrote. */
async function oldHook(old: OldBus, pane: string, event: string, fields: object = {}) {
  const { command } = hooksIn(oldFiles(old.bus, "wired")["home/.claude/settings.json"].text).SessionStart[0].hooks[0];
  const [name, session] = pane === "%1" ? ["MUXBUS_ID=builder", "s-builder"] : ["", "s-unnamed"];
  const input = payload(event, session, { cwd: old.bus.cwd, ...fields });
  return replyOf(await old.inPane(pane, `echo ${quote(input)} | ${name} ${command}`));
}

e2e("an old store's threads, cursors and asks are read and continued", async (bus) => {
  const old = await OldBus.restore(bus);
  const sizes = async () => (await thread(bus, "list")).map(({ ID, Messages }) => `${ID} ${Messages}`).sort();
  const lines = async (flags: string) =>
    (await thread(bus, `log ${flags}`)).map(({ Kind, Resource, Body }) => `${Kind} ${Resource || Body}`);
  assert.deepEqual(await sizes(), ["global 5", "shop 7", "work 4"]);
  assert.deepEqual((await thread(bus, "list --closed")).map(({ ID }) => ID), ["old"]);
  assert.deepEqual(await lines("--thread old"), ["note kept after closing"]);
  const unread = [
    "event the database was reset",
    "claim cache",
    "release cache",
    "ask ship it?",
    "note yes",
    "ask which port?",
  ];
  assert.deepEqual(await lines("--thread shop"), ["note first note, 日本語", ...unread]);
  assert.deepEqual(await lines("--thread shop --unread --as bob"), unread);

  assert.deepEqual((await thread(bus, "asks")).map(({ Seq }) => Seq), [8]);
  assert.match((await bus.run(["thread", "answer", "6", "no", "--as", "cy"])).stderr, /already answered by bob#100/);
  await thread(bus, "answer 8 8080 --as cy");
  assert.deepEqual(await thread(bus, "asks"), []);
  assert.deepEqual(await lines("--thread shop --unread --as bob"), ["note 8080"]);

  // The pane's name and the window's thread are found again.
  const posted = JSON.parse((await old.inPane("%0", "muxbus thread post --json again")).stdout);
  assert.deepEqual([posted.Seq, posted.Thread, posted.By.Name], [19, "work", "pat"]);
  assert.deepEqual(await sizes(), ["global 5", "shop 8", "work 5"]);
});

e2e("an old store's leases keep others out, and each is extended and released by its holder", async (bus) => {
  const old = await OldBus.restore(bus);
  const files = `path:${bus.cwd}/src/**`;
  const all = ["browser", files, "printer", "db", "port", "port", "deploy"];
  assert.deepEqual(await held(bus), all);
  for (const [resource, holder] of [["browser", "pat#%0"], ["path:src/a.ts", "builder#%1"], ["db", "ada#100"]]) {
    const { code, stderr } = await bus.run(["thread", "claim", resource, "--as", "cy"]);
    assert.deepEqual([code, stderr.includes(`by ${holder}`)], [1, true], stderr);
  }
  assert.equal((await old.inPane("%2", "muxbus thread release browser --as pat")).code, 1);
  assert.equal((await bus.run(["thread", "release", "db", "--as", "ada"], { env: { MUXBUS_PID: "101" } })).code, 1);
  await bus.ok(["thread", "check", "browser", "--token", "10"]);

  const ok = async (pane: string, line: string) => {
    const { code, stderr } = await old.inPane(pane, line);
    assert.equal(code, 0, `${line}: ${stderr}`);
  };
  await ok("%0", "muxbus thread check browser && muxbus thread claim browser --as pat --ttl 2h");
  await thread(bus, "claim db --as ada --ttl 2h");
  assert.deepEqual((await held(bus)).sort(), all.toSorted());

  await ok("%0", "muxbus thread release browser --as pat");
  await ok("%1", "MUXBUS_ID=builder muxbus thread release 'path:src/**'");
  await ok("%2", "muxbus thread release printer");
  await thread(bus, "release db port --as ada");
  await bus.ok(["thread", "release", "deploy"], { env: { MUXBUS_JOB_ID: "nightly", MUXBUS_RUN_ID: "run-7" } });
  assert.deepEqual((await thread(bus, "status")).map(({ Holder }) => Holder.Name), ["bob"]);
  assert.ok((await thread(bus, "claim browser --as cy"))[0].Seq > 17);
});

e2e("an old store's agents go on through the old hook command, and their death is noticed", async (bus) => {
  const old = await OldBus.restore(bus);
  assert.deepEqual(await roster(bus), ROSTER);
  assert.deepEqual((await bus.json(["history", "--json"])).entries.filter(({ failure }) => failure), []);
  assert.match((await bus.ok(["thread", "outbox"])).stdout, /17 +builder \(%1\) +queued/);

  const edit = { tool_name: "Edit", tool_input: { file_path: join(bus.cwd, "src/a.ts") } };
  assert.equal((await oldHook(old, "%2", "PreToolUse", edit)).hookSpecificOutput.permissionDecision, "deny");
  const replies = [await oldHook(old, "%1", "PreToolUse", edit), await oldHook(old, "%1", "PostToolUse", edit)];
  assert.doesNotMatch(JSON.stringify(replies), /deny/);
  assert.equal(JSON.stringify(replies).split("the API has changed").length, 2);
  assert.equal((await bus.ok(["thread", "outbox"])).stdout, "no mention is waiting\n");
  assert.deepEqual(await roster(bus), ROSTER);

  await oldHook(old, "%2", "Stop");
  await bus.ok(["report", "--id", "nightly", "--state", "done"]);
  assert.deepEqual(await roster(bus), ["%2 done s-unnamed %2", ROSTER[1], "nightly done null -", ROSTER[3]]);
  assert.match((await bus.ok(["thread", "post", "--as", "cy", "@pat hello"])).stderr, /pat \(%0\)/);

  await old.tmux.run("kill-pane", "-t", "%1");
  await bus.ok(["wait", "--id", "builder", "--state", "gone", "--timeout", "60"]);
  await until(async () => (await held(bus)).length === 6, "the dead agent's lease to end");
  await thread(bus, "claim path:src/a.ts --as cy");
});

e2e("an old store is exported, and imported whole", async (bus) => {
  await OldBus.restore(bus);
  const views = (env = {}) =>
    Promise.all(
      [["log", "--all"], ["status"], ["asks"], ["list"]].map((args) =>
        bus.json(["thread", ...args, "--json"], { env })
      ),
    );
  const env = { MUXBUS_HOME: join(bus.root, "restored") };
  await bus.ok(["import", "-"], { env, stdin: (await bus.ok(["export"])).stdout });
  assert.deepEqual(await views(env), await views());
});

/** Restores the wired home and repository. Returns a function that asserts that both are as before any setup. */
async function wiredHome(bus: Sandbox, mend = (_: Sandbox) => {}): Promise<() => void> {
  await bus.sh("git init -q --template= && git config user.name t && git config user.email t@example.com");
  const files = () => [snapshot(bus.home), snapshot(join(bus.cwd, ".git/hooks"))];
  restoreHome(bus, "original");
  mend(bus);
  const original = files();
  restoreHome(bus, "wired");
  mend(bus);
  assert.notDeepEqual(files(), original);
  return () => assert.deepEqual(files(), original);
}

e2e("uninstalling an old setup gives the original bytes back", async (bus) => {
  const assertOriginal = await wiredHome(bus);
  await bus.ok(["setup", "--uninstall"]);
  await bus.ok(["setup", "--uninstall", "--git"]);
  assertOriginal();
});

/** The old release wired Gemini CLI's settings in spite of a trailing comma, which setup now has the user take out. */
function removeTrailingComma(bus: Sandbox): void {
  for (const path of filesUnder(join(bus.home, ".gemini")).filter((each) => each.includes("/settings.json"))) {
    Deno.writeTextFileSync(path, Deno.readTextFileSync(path).replace(/,(?=( \/\* dark \*\/)?\n\}\n$)/, ""));
  }
}

e2e("an old setup is upgraded to what a new one writes, and uninstalled from there", async (bus) => {
  const assertOriginal = await wiredHome(bus, removeTrailingComma);
  assert.match((await bus.run(["doctor"])).stdout, /codex +not wired: hooks/);
  await bus.ok(["setup"]);
  assert.equal((await bus.ok(["setup"])).stdout, KINDS.map((kind) => `${kind}: already wired\n`).join(""));
  assert.equal((await bus.ok(["setup", "--git"])).stdout, "git: already wired\n");

  // Codex trusts a hook by its content and its position, so the old entries keep their place and all but their command.
  const codexHooks = () => hooksIn(Deno.readTextFileSync(join(bus.home, ".codex/hooks.json")));
  const { SubagentStart, SubagentStop, ...kept } = codexHooks();
  const [former, relayed] = [directCommand("codex"), hookCommand(findHarness("codex")!)].map((each) =>
    JSON.stringify(each)
  );
  assert.deepEqual(kept, hooksIn(oldFiles(bus, "wired")["home/.codex/hooks.json"].text.replaceAll(former, relayed)));
  assert.deepEqual([SubagentStart, SubagentStop], [kept.SessionStart, kept.SessionStart]);
  const contents = () => ({ ...snapshot(bus.home), ".codex/hooks.json": codexHooks() });
  const upgraded = contents();

  await bus.ok(["setup", "--uninstall"]);
  await bus.ok(["setup", "--uninstall", "--git"]);
  assertOriginal();
  await bus.ok(["setup"]);
  assert.deepEqual(upgraded, contents());
});

e2e("each command that an old setup wrote still reaches the bus", async (bus) => {
  await wiredHome(bus);
  const files = { claude: ".claude/settings.json", codex: ".codex/hooks.json", gemini: ".gemini/settings.json" };
  for (const [kind, file] of Object.entries(files)) {
    const [command] = Deno.readTextFileSync(join(bus.home, file)).match(/sh -c '[^']*muxbus hook[^']*'/)!;
    replyOf(await bus.sh(command, { stdin: payload("SessionStart", `s-${kind}`), env: { MUXBUS_ID: kind } }));
  }
  const plugin = `const { Muxbus } = await import("file://${bus.home}/.config/opencode/plugins/muxbus.js");
    const properties = { sessionID: "s-opencode", info: { id: "s-opencode" } };
    await (await Muxbus({ directory: Deno.cwd() })).event({ event: { type: "session.created", properties } });`;
  const env = { MUXBUS_ID: "opencode", DENO_DIR: join(bus.root, "deno") };
  replyOf(await bus.start([Deno.execPath(), "eval", plugin], { env }).closed);
  assert.deepEqual(await roster(bus), KINDS.map((kind) => `${kind} idle s-${kind} -`));

  const commit = () => bus.sh("echo x >>a.txt; git add a.txt; git commit -qm x", { env: { MUXBUS_ID: "bob" } });
  assert.equal((await commit()).code, 0);
  await thread(bus, "claim path:a.txt --as ada");
  const refused = await commit();
  assert.deepEqual([refused.code, /ada#100/.test(refused.stderr)], [1, true]);
});
