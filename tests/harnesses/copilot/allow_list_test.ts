import assert from "node:assert/strict";
import { withHome } from "../../setup/homes.ts";

async function grants(hooks: string, toolName: string, toolInput: unknown): Promise<boolean> {
  const request = { hookName: "permissionRequest", sessionId: "s", timestamp: 1, cwd: "/my work", toolName, toolInput };
  const script = `printf %s "$1" | { ${JSON.parse(hooks).hooks.permissionRequest[0].bash}; }`;
  const { code, stdout } = await new Deno.Command("bash", { args: ["-c", script, "-", JSON.stringify(request)] })
    .output();
  assert.equal(code, 0);
  return stdout.length > 0 && JSON.parse(new TextDecoder().decode(stdout)).behavior === "allow";
}

const GRANTED = [
  "muxbus list",
  "muxbus thread claim path:src/a.ts --ttl 10m",
  "muxbus thread post 'fixed; see $HOME & 日本'",
  `muxbus thread post "it's done (at last)"`,
];
const ASKED = [
  "muxbus listen",
  "muxbus send --id a yes",
  "muxbus thread with db -- touch x",
  "touch x; muxbus list",
  ...["; touch x", "&& touch x", "| sh", "> x", "\ntouch x", "$(touch x)", "`touch x`", '"$(touch x)"', '"`touch x`"']
    .map((rest) => `muxbus list ${rest}`),
  "muxbus thread post 'a'; touch x; echo 'b'",
  `muxbus thread post "'"; touch x; echo "'"`,
  String.raw`muxbus thread post \'; touch x; \'`,
];

Deno.test("Copilot CLI's allow-list grants one allowed command with plain words, and nothing else", () =>
  withHome({}, async (home) => {
    home.install("copilot", false, true);
    const hooks = home.read(".copilot/hooks/muxbus-allow.json");
    for (const command of [...GRANTED, ...ASKED]) {
      assert.equal(await grants(hooks, "bash", { command }), GRANTED.includes(command), command);
    }
    assert.ok(!await grants(hooks, "other/run", { toolName: "bash", toolInput: { command: "muxbus list" } }));
    const mcp = home.read(".copilot/hooks/muxbus-allow-mcp.json");
    assert.deepEqual([await grants(mcp, "muxbus/claim", {}), await grants(mcp, "muxbus-two/claim", {})], [true, false]);
  }));
