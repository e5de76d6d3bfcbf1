import assert from "node:assert/strict";
import { parse as parseToml } from "smol-toml";
import { type Home, snapshot, withHome } from "./homes.ts";

const CODEX = ".codex/config.toml";
const PLACES: Record<string, [file: string, key: string]> = {
  claude: [".claude.json", "mcpServers"],
  codex: [CODEX, "mcp_servers"],
  gemini: [".gemini/settings.json", "mcpServers"],
  opencode: [".config/opencode/opencode.json", "mcp"],
  copilot: [".copilot/mcp-config.json", "mcpServers"],
  pi: [".pi/agent/mcp.json", "mcpServers"],
  qwen: [".qwen/settings.json", "mcpServers"],
};

function serversOf(home: Home, kind: string) {
  const [file, key] = PLACES[kind]!;
  return (kind === "codex" ? parseToml(home.read(file)) : home.json(file))[key];
}

const withServer = (kind: string, name: string) => ({
  [PLACES[kind]![0]]: kind === "codex"
    ? `model = "o"\r\n\r\n[mcp_servers.${name}]\r\ncommand = "mine"`
    : `{\r\n\t"${PLACES[kind]![1]}": {"${name}": {"command": "mine"}}\r\n}`,
});

for (const kind of Object.keys(PLACES)) {
  Deno.test(`${kind} gets the MCP server only when asked, keeps it, and gives the same bytes back`, async () => {
    for (const [files, isWiredFirst] of [[{}, false], [{}, true], [withServer(kind, "other"), true]] as const) {
      await withHome(files, (home) => {
        const before = snapshot(home.dir);
        if (isWiredFirst) assert.doesNotMatch(home.install(kind).edits.flatMap(({ parts }) => parts).join(), /MCP/);
        home.install(kind, false, true);
        assert.deepEqual(home.install(kind).edits, []);
        const { command, args = [] } = serversOf(home, kind).muxbus;
        assert.deepEqual([command, args].flat(), ["muxbus", "mcp"]);
        home.uninstall(kind);
        assert.deepEqual(snapshot(home.dir), before);
      });
    }
  });

  Deno.test(`a server that the user of ${kind} has named muxbus is left alone`, () =>
    withHome(withServer(kind, "muxbus"), (home) => {
      const before = snapshot(home.dir);
      home.install(kind, false, true);
      assert.deepEqual({ ...serversOf(home, kind).muxbus }, { command: "mine" });
      home.uninstall(kind);
      assert.deepEqual(snapshot(home.dir), before);
    }));
}

Deno.test("Claude Code's servers are inside a config directory that was moved", () =>
  withHome({}, (home) => {
    home.env.CLAUDE_CONFIG_DIR = home.path("moved");
    home.install("claude", false, true);
    assert.equal(home.json("moved/.claude.json").mcpServers.muxbus.command, "muxbus");
    assert.ok(home.json("moved/settings.json").permissions.allow.includes("mcp__muxbus"));
  }));

Deno.test("what was added to Codex's server goes with it, and what follows it stays", () =>
  withHome({ [CODEX]: 'sandbox_mode = "danger-full-access"\n' }, (home) => {
    home.install("codex", false, true);
    assert.ok(serversOf(home, "codex").muxbus.env_vars.includes("TMUX_PANE"));
    const added = '\n# slow\ntool_timeout_sec = 9\n\n[mcp_servers.muxbus.tools.ask]\napproval_mode = "prompt"\n';
    home.edit(CODEX, (text) => `${text}${added}\n# mine\n[tui]\ntheme = "x"\n`);
    home.uninstall("codex");
    assert.equal(home.read(CODEX), 'sandbox_mode = "danger-full-access"\n\n# mine\n[tui]\ntheme = "x"\n');
  }));
