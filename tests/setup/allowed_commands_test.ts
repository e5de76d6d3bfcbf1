import assert from "node:assert/strict";
import { type Home, snapshot, withHome } from "./homes.ts";

const CLAUDE = ".claude/settings.json";
const OPENCODE = ".config/opencode/opencode.json";
const LISTS = {
  claude: CLAUDE,
  codex: ".codex/rules/muxbus.rules",
  gemini: ".gemini/policies/muxbus.toml",
  opencode: OPENCODE,
  copilot: ".copilot/hooks/muxbus-allow.json",
  qwen: ".qwen/settings.json",
};

function link(home: Home, name: string): void {
  Deno.chmodSync(home.path("bin/muxbus"), 0o755);
  Deno.symlinkSync("muxbus", home.path(`bin/${name}`));
}

for (const [kind, file] of Object.entries(LISTS)) {
  Deno.test(`${kind} may use an old name for just as long as that is a link to muxbus`, () =>
    withHome({ "bin/muxbus": "", [OPENCODE]: '{"permission": "ask"}' }, (home) => {
      const listed = () => home.read(file).replaceAll('","', " ");
      const before = snapshot(home.dir);
      home.install(kind);
      assert.doesNotMatch(listed(), /herdlet|bermuda/);
      for (const name of ["herdlet", "bermuda"]) link(home, name);
      home.install(kind);
      assert.match(listed(), /bermuda thread claim/);
      assert.match(listed(), /herdlet wait/);
      assert.doesNotMatch(listed(), /thread with|herdlet (send|spawn)|bermuda (?!thread)/);
      Deno.removeSync(home.path("bin/herdlet"));
      home.install(kind);
      assert.doesNotMatch(listed(), /herdlet/);
      Deno.removeSync(home.path("bin/bermuda"));
      home.uninstall(kind);
      assert.deepEqual(snapshot(home.dir), { ...before, "bin/muxbus": "100755 " });
    }));
}

Deno.test("only the allowed muxbus commands leave Claude Code's sandbox, and the rest may write to the bus", () => {
  const text = '{"sandbox": {"enabled": true, "excludedCommands": ["docker *", "muxbus list *"]}}';
  return withHome({ [CLAUDE]: text }, (home) => {
    home.install("claude", true);
    const { excludedCommands, filesystem } = home.json(CLAUDE).sandbox;
    for (const each of ["thread event", "thread claim", "peek"]) {
      assert.ok(excludedCommands.includes(`muxbus ${each}:*`));
    }
    assert.doesNotMatch(excludedCommands.join(), /tmux|thread with|muxbus (run|send|spawn|list:)/);
    assert.deepEqual(filesystem, { allowWrite: [home.path(".muxbus")] });
    home.env.MUXBUS_HOME = home.path("another bus");
    home.uninstall("claude");
    assert.equal(home.read(CLAUDE), text);
  });
});
