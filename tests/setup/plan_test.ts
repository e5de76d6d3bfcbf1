import assert from "node:assert/strict";
import { findHarness } from "../../src/harnesses/harnesses.ts";
import { ALLOWED_COMMANDS } from "../../src/setup/allowed_commands.ts";
import { directCommand, hookCommand } from "../../src/setup/hook_command.ts";
import { setupStatus } from "../../src/setup/status.ts";
import { type Home, snapshot, withHome } from "./homes.ts";

const CLAUDE = ".claude/settings.json";
const CODEX = ".codex/config.toml";
const OPENCODE = ".config/opencode/opencode.json";
const COMMAND = hookCommand(findHarness("claude")!);
const entry = (command: string, matcher?: string) => ({ matcher, hooks: [{ type: "command", command }] });
const commands = (home: Home, event: string) =>
  home.json(CLAUDE).hooks[event].flatMap((group) => group.hooks.map((hook) => hook.command));

Deno.test("the installed command is the one that Codex users have approved", () => {
  assert.equal(
    hookCommand(findHarness("codex")!),
    `sh -c 'exec 2>/dev/null; trap "muxbus hook --agent codex || cat >/dev/null; exit 0" EXIT; ` +
      `. "\${CODEX_HOME-$HOME/.codex}/muxbus-relay.sh"'`,
  );
});

Deno.test("the command of an earlier release is upgraded where it stands, and is uninstalled", () => {
  const former = "sh -c 'exec 2>/dev/null; muxbus hook --agent claude || cat >/dev/null; exit 0'";
  assert.equal(directCommand("claude"), former);
  return withHome({ [CLAUDE]: JSON.stringify({ hooks: { Stop: [entry("say done")] } }) }, (home) => {
    const before = snapshot(home.dir);
    const asFormerly = (text: string) => text.replaceAll(JSON.stringify(COMMAND), JSON.stringify(former));
    home.install("claude");
    const wired = home.read(CLAUDE);
    home.edit(CLAUDE, asFormerly);
    assert.deepEqual(commands(home, "Stop"), ["say done", former]);
    home.install("claude");
    assert.equal(home.read(CLAUDE), wired);
    home.edit(CLAUDE, asFormerly);
    home.uninstall("claude");
    assert.deepEqual(snapshot(home.dir), before);
  });
});

Deno.test("no allowed prefix covers a command that runs programs, presses keys or destroys", () => {
  const risky =
    "thread with,room with,run,spawn,approve,resume,setup,import,serve,send,thread rm,thread break,--socket";
  for (const name of risky.split(",")) {
    assert.deepEqual(ALLOWED_COMMANDS.filter((prefix) => `muxbus ${name} x`.startsWith(prefix)), [], name);
  }
});

Deno.test("uninstalling keeps what the user changed in between", () =>
  withHome({ [CLAUDE]: '{"permissions": {"allow": ["Bash(muxbus list:*)"]}}' }, (home) => {
    home.install("claude");
    const settings = home.json(CLAUDE);
    settings.model = "opus";
    settings.hooks.Stop[0].hooks.push({ type: "command", command: "say done" });
    settings.permissions.allow.push("Bash(tmux:*)");
    home.edit(CLAUDE, () => JSON.stringify(settings, null, 4));
    home.uninstall("claude");
    const expected = {
      permissions: { allow: ["Bash(muxbus list:*)", "Bash(tmux:*)"] },
      hooks: { Stop: [entry("say done")] },
      model: "opus",
    };
    assert.equal(home.read(CLAUDE), JSON.stringify(expected, null, 4));
  }));

Deno.test("a file that setup made stays if the user has put something in it", () =>
  withHome({}, (home) => {
    home.install("claude");
    home.edit(CLAUDE, (text) => text.replace("{", '{\n  "model": "opus",'));
    home.install("claude", true);
    home.uninstall("claude");
    assert.equal(home.read(CLAUDE), '{\n  "model": "opus"\n}\n');
    assert.deepEqual(Object.keys(snapshot(home.dir)), [".claude", CLAUDE]);
  }));

Deno.test("what Codex or the user adds to config.toml survives uninstalling", async () => {
  const table = "[sandbox_workspace_write] # muxbus setup";
  for (
    const [change, expected] of [
      [(text) => `${text}[tui]\nx = 1\n`, "a = 1\n[tui]\nx = 1\n"],
      [(text) => `${text}network_access = true\n`, `a = 1\n${table}\nnetwork_access = true\n`],
      [
        (text) => text.replace("= [", '= [\n  "/a", # mine'),
        `a = 1\n${table}\nwritable_roots = [\n  "/a", # mine\n] # muxbus setup\n`,
      ],
    ] as [(text: string) => string, string][]
  ) {
    await withHome({ [CODEX]: "a = 1" }, (home) => {
      home.install("codex");
      home.edit(CODEX, change);
      home.uninstall("codex");
      assert.equal(home.read(CODEX), expected);
    });
  }
});

Deno.test("a sandbox that is off or run by a profile is left alone", async () => {
  for (
    const [text, told] of [['sandbox_mode = "danger-full-access"', false], ['default_permissions = "p"', true]] as const
  ) {
    await withHome({ [CODEX]: text }, (home) => {
      assert.equal(home.install("codex").steps.some((step) => step.includes("let the sandbox write")), told);
      assert.equal(home.read(CODEX), text);
    });
  }
});

Deno.test("--allow-tmux lasts through a plain run, and the backup stays the file without muxbus", () =>
  withHome({ [CLAUDE]: '{ "model": "opus" }' }, (home) => {
    const before = snapshot(home.dir);
    for (const kind of ["claude", "codex", "gemini"]) {
      const allowsTmux = () => /Bash\(tmux|"tmux"[,\]\n]/.test(Object.values(snapshot(home.path(`.${kind}`))).join());
      home.install(kind);
      assert.ok(!allowsTmux());
      home.install(kind, true);
      assert.deepEqual(home.install(kind).edits, []);
      assert.ok(allowsTmux());
    }
    assert.equal(home.read(`${CLAUDE}.muxbus-bak`), '{ "model": "opus" }');
    for (const kind of ["claude", "codex", "gemini"]) home.uninstall(kind);
    assert.deepEqual(snapshot(home.dir), before);
  }));

Deno.test("a herdlet entry stands in for ours only once herdlet is a link to muxbus", () => {
  const hooks = { Stop: [entry("herdlet hook || true")], PreToolUse: [entry("herdlet hook", "Bash")] };
  return withHome({ [CLAUDE]: JSON.stringify({ hooks }), "bin/muxbus": "", "bin/herdlet": "" }, (home) => {
    for (const name of ["muxbus", "herdlet"]) Deno.chmodSync(home.path(`bin/${name}`), 0o755);
    home.install("claude");
    assert.deepEqual(commands(home, "Stop"), ["herdlet hook || true", COMMAND]);
    Deno.removeSync(home.path("bin/herdlet"));
    Deno.symlinkSync("muxbus", home.path("bin/herdlet"));
    assert.match(home.install("claude").steps.join(), /your own PreToolUse entry .* twice/);
    assert.deepEqual(commands(home, "Stop"), ["herdlet hook || true"]);
    assert.deepEqual(commands(home, "PreToolUse"), ["herdlet hook", COMMAND]);
    home.uninstall("claude");
    assert.equal(home.read(CLAUDE), JSON.stringify({ hooks }));
  });
});

Deno.test("opencode's policy changes only where a catch-all would ask, and narrower patterns still win", async () => {
  for (const permission of [undefined, "allow", { bash: "deny" }, { "*": "ask", bash: "allow" }, { edit: "ask" }]) {
    const text = JSON.stringify({ permission });
    await withHome({ [OPENCODE]: text }, (home) => {
      home.install("opencode");
      assert.equal(home.read(OPENCODE), text);
    });
  }
  const ours = ALLOWED_COMMANDS.map((command) => [`${command} *`, "allow"]);
  for (
    const [permission, expected] of [
      [{ bash: "ask" }, [["*", "ask"], ...ours]],
      ["ask", ours],
      [{ bash: { "*": "ask", "* secret*": "deny" } }, [["*", "ask"], ...ours, ["* secret*", "deny"]]],
      [{ "*": "ask", bash: { "muxbus *": "deny" } }, [...ours, ["muxbus *", "deny"]]],
    ]
  ) {
    await withHome({ [OPENCODE]: JSON.stringify({ permission }) }, (home) => {
      home.install("opencode");
      assert.deepEqual(Object.entries(home.json(OPENCODE).permission.bash), expected);
    });
  }
});

Deno.test("an old file of ours is renewed, and one that the user took over is kept", () =>
  withHome({}, (home) => {
    const skill = ".claude/skills/muxbus/SKILL.md";
    home.install("claude");
    const current = home.read(skill);
    home.edit(skill, (text) => `${text}old advice`);
    home.install("claude");
    assert.equal(home.read(skill), current);
    home.edit(skill, () => "mine");
    home.install("claude");
    home.uninstall("claude");
    assert.equal(home.read(skill), "mine");
  }));

Deno.test("links, dangling or hard, are written through and come back as they were", () =>
  withHome({ "dots/codex.toml": "a = 1\n", ".codex/auth.json": "" }, (home) => {
    Deno.symlinkSync("../dots/new/hooks.json", home.path(".codex/hooks.json"));
    Deno.linkSync(home.path("dots/codex.toml"), home.path(CODEX));
    const before = snapshot(home.dir);
    home.install("codex");
    assert.ok(home.json("dots/new/hooks.json").hooks.Interrupt);
    assert.match(home.read("dots/codex.toml"), /writable_roots/);
    home.uninstall("codex");
    assert.deepEqual(snapshot(home.dir), before);
  }));

Deno.test("a write that fails leaves nothing behind", () =>
  withHome({ [CLAUDE]: "{}", ".claude/skills": "a file in the way" }, (home) => {
    const before = snapshot(home.dir);
    assert.throws(() => home.install("claude"), /cannot write .*SKILL.md/);
    assert.deepEqual(snapshot(home.dir), before);
  }));

Deno.test("the status tells what is wired, missing, unreadable or switched off, and writes nothing", () =>
  withHome({}, (home) => {
    const status = () => setupStatus(findHarness("claude")!, home.caller);
    const states = () => status().parts.map(({ name, state }) => `${name} ${state}`);
    assert.deepEqual([status().installed, status().wired, snapshot(home.dir)], [false, false, {}]);
    home.install("claude");
    assert.deepEqual([status().installed, status().wired, status().advice], [true, true, []]);
    home.edit(CLAUDE, (text) => text.replace('"Stop"', '"Other"').replace("{", '{"disableAllHooks": true,'));
    assert.deepEqual(states(), [
      "hooks missing",
      "allow-list wired",
      "sandbox wired",
      "skill wired",
      "skill for leads wired",
      "relay wired",
    ]);
    assert.match(status().advice.join(), /disableAllHooks/);
    home.edit(CLAUDE, () => "{");
    assert.deepEqual(states(), [
      "hooks unreadable",
      "allow-list unreadable",
      "sandbox unreadable",
      "skill wired",
      "skill for leads wired",
      "relay wired",
    ]);
  }));

Deno.test("setup takes out the `thread answer` that an earlier one allowed, and not one of the user's", async () => {
  const files = { [CLAUDE]: '{"model": "opus"}', [OPENCODE]: '{"permission": {"bash": {"*": "ask"}}}' };
  for (const [kind, file] of [["claude", CLAUDE], ["opencode", OPENCODE]] as const) {
    await withHome(files, (home) => {
      const asEarlier = () => home.edit(file, (text) => text.replace("thread retract", "thread answer"));
      home.install(kind);
      assert.doesNotMatch(home.read(file), /thread answer/);
      asEarlier();
      assert.match(home.read(file), /thread answer/);
      home.install(kind);
      assert.doesNotMatch(home.read(file), /thread answer/);
      asEarlier();
      home.uninstall(kind);
      assert.equal(home.read(file), files[file]);
    });
  }
  await withHome({ [CLAUDE]: '{"permissions": {"allow": ["Bash(muxbus thread answer:*)"]}}' }, (home) => {
    home.install("claude");
    home.install("claude");
    assert.match(home.read(CLAUDE), /thread answer/);
  });
});

Deno.test("Codex's and Gemini CLI's switches that turn the hooks off are named", () =>
  withHome({
    [CODEX]: "[features]\nhooks = false\n",
    ".gemini/settings.json": '{"hooksConfig": {"disabled": ["muxbus"]}}',
  }, (home) => {
    assert.match(home.install("codex").steps.join(), /no hook runs until you remove "features.hooks"/);
    assert.match(
      home.install("gemini").steps.join(),
      /no hook runs until you remove "muxbus" from "hooksConfig.disabled"/,
    );
  }));

Deno.test("a program called pi is not taken for the agent, unless its config directory is there", () =>
  withHome({ "bin/pi": "", "bin/qwen": "" }, (home) => {
    const isInstalled = (kind: string) => setupStatus(findHarness(kind)!, home.caller).installed;
    for (const name of ["pi", "qwen"]) Deno.chmodSync(`${home.dir}/bin/${name}`, 0o755);
    assert.deepEqual([isInstalled("pi"), isInstalled("qwen")], [false, true]);
    Deno.mkdirSync(`${home.dir}/.pi/agent`, { recursive: true });
    assert.ok(isInstalled("pi"));
  }));
