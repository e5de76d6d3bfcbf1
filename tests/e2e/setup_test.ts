import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import { snapshot } from "../setup/homes.ts";
import { e2e, type Sandbox, writeExecutable } from "../support/e2e.ts";
import { canMount, doctor } from "./doctor_rig.ts";

const KINDS = ["claude", "codex", "gemini", "opencode"];

function put(bus: Sandbox, name: string, content: string | Uint8Array): string {
  const path = join(bus.home, name);
  Deno.mkdirSync(dirname(path), { recursive: true });
  Deno.writeFileSync(path, typeof content === "string" ? new TextEncoder().encode(content) : content);
  return path;
}

e2e("setup and then --uninstall leave every file, link, mode and folder as it was", async (bus) => {
  const real = put(bus, "dots/claude.json", '\uFEFF{\r\n\t"env": {"KEY": "sécret"},\r\n\t"hooks": { }\r\n}');
  Deno.chmodSync(real, 0o640);
  Deno.mkdirSync(join(bus.home, ".claude"));
  Deno.symlinkSync("../dots/claude.json", join(bus.home, ".claude/settings.json"));
  put(bus, ".codex/config.toml", 'model = "o" # mine');
  put(bus, ".gemini/settings.json", '// mine\n{\n    "ui": {"theme": "x"} /* dark */\n}\n');
  put(bus, ".config/opencode/opencode.jsonc", '{"permission":{"bash":"ask"}}');
  const before = snapshot(bus.home);

  assert.match(
    (await bus.ok(["setup", "--dry-run"])).stdout,
    /claude: would be wired\n {2}update ~\/.claude\/settings/,
  );
  assert.deepEqual(snapshot(bus.home), before);

  assert.match((await bus.ok(["setup", "--allow-tmux"])).stdout, /next: .*\/hooks and approve/);
  const wired = snapshot(bus.home);
  for (
    const file of ["dots/claude.json", ".codex/config.toml", ".gemini/settings.json", ".config/opencode/opencode.jsonc"]
  ) {
    assert.match(wired[file]!, /muxbus/);
  }
  assert.match(wired["dots/claude.json"]!, /^100640 /);
  assert.equal(wired[".claude/settings.json"], before[".claude/settings.json"]);
  assert.equal(wired[".claude/settings.json.muxbus-bak"], before["dots/claude.json"]);

  assert.equal((await bus.ok(["setup"])).stdout, KINDS.map((kind) => `${kind}: already wired\n`).join(""));
  await bus.ok(["setup", "--uninstall", "--dry-run"]);
  assert.deepEqual(snapshot(bus.home), wired);
  await bus.ok(["setup", "--uninstall"]);
  assert.deepEqual(snapshot(bus.home), before);
});

e2e("each agent's variable moves its files, and uninstalling removes the folders that setup made", async (bus) => {
  const env = {
    CLAUDE_CONFIG_DIR: join(bus.home, "new place/c"),
    CODEX_HOME: "~/new place/x",
    GEMINI_CLI_HOME: join(bus.home, "new place"),
    XDG_CONFIG_HOME: join(bus.home, "new place"),
  };
  await bus.ok(["setup", "Claude", "codex,gemini", "opencode"], { env });
  const files = Object.keys(snapshot(bus.home));
  for (const file of ["c/settings.json", "x/hooks.json", ".gemini/settings.json", "opencode/plugins/muxbus.js"]) {
    assert.ok(files.includes(`new place/${file}`), file);
  }
  await bus.ok(["setup", "--uninstall"], { env });
  assert.deepEqual(snapshot(bus.home), {});
});

e2e("only installed agents are wired, and none is run", async (bus) => {
  // PATH hides any agent that this machine has, but the source target starts through bash.
  Deno.symlinkSync("/bin/bash", join(bus.bin, "bash"));
  const env = { PATH: bus.bin };
  const none = await bus.run(["setup"], { env });
  assert.deepEqual([none.code, /found none of/.test(none.stderr)], [1, true]);
  assert.equal((await bus.run(["setup", "cursor"], { env })).code, 2);
  await writeExecutable(join(bus.bin, "gemini"), '#!/bin/sh\n: >"$HOME/ran"');
  Deno.mkdirSync(join(bus.home, ".codex"));
  const { results } = await bus.json(["setup", "--json"], { env });
  assert.deepEqual(results.map(({ name }) => name), ["codex", "gemini"]);
  assert.ok(!("ran" in snapshot(bus.home)));
});

e2e("an agent with a file that cannot be understood is left untouched, and the others are wired", async (bus) => {
  put(bus, ".claude/settings.json", '{\n"a": 1\n"b": 2}');
  put(bus, ".codex/config.toml", "model = ");
  put(bus, ".gemini/settings.json", '{"hooks": []}');
  const before = snapshot(bus.home);
  const { code, stdout, stderr } = await bus.run(["setup", ...KINDS]);
  assert.equal(code, 1);
  assert.match(
    stderr,
    /settings.json: line 3 is not valid JSON.*\n.*line 1 is not valid TOML.*\n.*"hooks" is not an object/,
  );
  assert.match(stdout, /^opencode: wired/);
  await bus.ok(["setup", "--uninstall", "opencode"]);
  assert.deepEqual(snapshot(bus.home), before);
  put(bus, ".claude/settings.json", new Uint8Array([0xff, 0xfe, 0x7b, 0, 0x7d, 0]));
  assert.match((await bus.run(["setup", "claude"])).stderr, /not UTF-8/);
});

e2e("the installed command reports, and is silent and successful when muxbus crashes or is gone", async (bus) => {
  await bus.ok(["setup", "gemini"]);
  const { hooks } = JSON.parse(Deno.readTextFileSync(join(bus.home, ".gemini/settings.json")));
  const stdin = JSON.stringify({ hook_event_name: "BeforeAgent", session_id: "s1", prompt: "fix it" });
  const fire = (env) => bus.sh(hooks.BeforeAgent[0].hooks[0].command, { stdin, env });
  await fire({ MUXBUS_ID: "ada" });
  assert.match((await bus.ok(["get", "--id", "ada"])).stdout, /"state": ?"working"/);

  const env = { PATH: `${bus.cwd}:/usr/bin:/bin` };
  assert.deepEqual(await fire(env), { code: 0, stdout: "", stderr: "" });
  await writeExecutable(join(bus.cwd, "muxbus"), "#!/bin/sh\necho panic >&2; kill -KILL $$");
  assert.deepEqual(await fire(env), { code: 0, stdout: "", stderr: "" });
});

e2e("a trailing comma in Claude Code's settings fails setup and doctor, with the file and the line", async (bus) => {
  put(bus, ".claude/settings.json", '{\n  "model": "opus",\n}\n');
  const { code, stdout, stderr } = await bus.run(["setup", "claude"]);
  assert.deepEqual([code, stdout], [1, ""]);
  assert.match(stderr, /\.claude\/settings\.json: line 2 has a trailing comma/);
  (await doctor(bus)).has("claude", /^fail: line 2 has a trailing comma.* => mend .*\.claude\/settings\.json/);
});

e2e("an uninstall that cannot remove a file changes none", async (bus) => {
  await bus.ok(["setup", "claude"]);
  const before = snapshot(bus.home);
  const script =
    "cd ~/.claude && mount --bind skills skills && mount -o remount,ro,bind skills && muxbus setup --uninstall";
  const { code, stdout, stderr } = await bus.start(["unshare", "-rm", "bash", "-c", script]).closed;
  assert.match(stdout, /^claude: delete .*skills\/muxbus\/SKILL\.md$/m);
  assert.match(stderr, /skills\/muxbus.*Read-only file system|Read-only file system.*skills\/muxbus/);
  assert.deepEqual([code, snapshot(bus.home)], [1, before]);
}, { skip: !canMount() && "no mount namespace can be made here" });

e2e("for read-only settings the entries are printed, and with those added setup does the rest", async (bus) => {
  const mine = { model: "opus", permissions: { allow: ["Read"] } };
  const settings = put(bus, "store/settings.json", JSON.stringify(mine));
  put(bus, "store/config.toml", 'model = "o"\n[sandbox_workspace_write]\nwritable_roots = ["/a"]\n');
  await bus.sh("cd; mkdir .claude .codex; ln -s ~/store/settings.json .claude/; ln -s ~/store/config.toml .codex/");
  const script = 'mount --bind ~/store ~/store && mount -o remount,ro,bind ~/store && exec muxbus setup "$@"';
  const setup = (...args: string[]) => bus.start(["unshare", "-rm", "bash", "-c", script, "sh", ...args]).closed;
  const before = snapshot(bus.home);
  const { code, stdout, stderr } = await setup("claude", "codex");
  assert.equal(code, 1);
  assert.match(stderr, /Read-only file system; add the entries/);
  assert.deepEqual(snapshot(bus.home), before);
  assert.ok(stdout.includes(`config.toml\n[sandbox_workspace_write]\nwritable_roots = [ "${bus.state}" ]\n`), stdout);

  const entries = JSON.parse(/^claude: add these entries to .*settings\.json\n(\{\n.*?\n\})$/ms.exec(stdout)![1]!);
  assert.doesNotMatch(JSON.stringify(entries), /opus|"Read"/);
  entries.permissions.allow.push("Read");
  Deno.writeTextFileSync(settings, JSON.stringify({ ...mine, ...entries }));
  assert.match((await setup("claude")).stdout, /^claude: wired\n {2}created .*SKILL\.md/);
}, { skip: !canMount() && "no mount namespace can be made here" });

e2e("for read-only settings --uninstall prints what to remove, and with that gone it does the rest", async (bus) => {
  const mine = { model: "opus", permissions: { allow: ["Read"] } };
  const settings = put(bus, "store/settings.json", JSON.stringify(mine));
  put(bus, "store/config.toml", '[sandbox_workspace_write]\nwritable_roots = ["/a"]\n');
  await bus.sh("cd; mkdir .claude .codex; ln -s ~/store/settings.json .claude/; ln -s ~/store/config.toml .codex/");
  await bus.ok(["setup", "claude", "codex"]);
  const wired = JSON.parse(Deno.readTextFileSync(settings));
  const myHook = { type: "command", command: "say done" };
  wired.hooks.Stop[0].hooks.push(myHook);
  Deno.writeTextFileSync(settings, JSON.stringify(wired));
  const script =
    'mount --bind ~/store ~/store && mount -o remount,ro,bind ~/store && exec muxbus setup --uninstall "$@"';
  const uninstall = (...args: string[]) => bus.start(["unshare", "-rm", "bash", "-c", script, "sh", ...args]).closed;
  const before = snapshot(bus.home);
  const { code, stdout, stderr } = await uninstall("claude", "codex");
  assert.deepEqual([code, snapshot(bus.home)], [1, before]);
  assert.match(stderr, /Read-only file system; remove the entries .* run setup --uninstall again/);
  assert.ok(stdout.includes(`config.toml\n[sandbox_workspace_write]\nwritable_roots = [ "${bus.state}" ]\n`), stdout);
  assert.match(stdout, /^claude: remove these entries from .*settings\.json\n\{\n/);

  const [{ removals, additions }] = JSON.parse((await uninstall("claude", "--json")).stdout).results;
  const [removed, restored] = [removals, additions].map(([{ text }]) => JSON.parse(text));
  assert.deepEqual([removed.model, removed.hooks], [undefined, wired.hooks]);
  assert.deepEqual(["Read", ...removed.permissions.allow], wired.permissions.allow);
  // The user's hook shares an entry with muxbus's, and must not go with it.
  assert.deepEqual(restored, { hooks: { Stop: [{ hooks: [myHook] }] } });
  Deno.writeTextFileSync(settings, JSON.stringify({ ...mine, ...restored }));
  assert.match((await uninstall("claude")).stdout, /^claude: unwired\n {2}removed .*SKILL\.md/);
}, { skip: !canMount() && "no mount namespace can be made here" });
