import assert from "node:assert/strict";
import { runsOfLine } from "../../../src/files/shell/steps.ts";
import { findHarness } from "../../../src/harnesses/harnesses.ts";
import { needsOf } from "../../../src/hook/leases/match.ts";

const site = { cwd: Deno.realPathSync(new URL("../../..", import.meta.url)), env: {} };
const RULE = { resource: "tests", tools: [], commands: [], ttl: 1000, slots: 1 };
const COMMANDS = ["npm test", "pytest", "npm run test:*", "./scripts/dev ok"].map((each) => each.split(" "));

const needs = (command: string) =>
  needsOf([{ ...RULE, commands: COMMANDS }], { names: ["Bash"], runs: runsOfLine(command, site) });

Deno.test("a command matches by its first words, wherever the line runs it", () => {
  const lines = [
    "npm test",
    "npm  'test' -- -u",
    "cd src && npm test 2>&1 | tail -5",
    "CI=1 env A=b timeout 60 nice -n 5 npm test",
    "bash -lc 'cd src; pytest -x'",
    "out=$(npm test)",
    "for d in a b; do (pytest $d); done",
    "T=test; npm $T",
    "make lint || npm test",
    "echo a | xargs pytest",
    ".venv/bin/pytest $UNKNOWN",
    "python3 -m pytest",
    "uv run --frozen python -m pytest",
    "npm run test:unit",
    "scripts/dev ok",
    "cd scripts && ./dev ok",
    "muxbus thread with gpu --ttl 1m -- npm test",
    "muxbus thread with tests --ttl 1m -- true; npm test",
  ];
  for (const line of lines) assert.deepEqual(needs(line).map(({ lingers }) => lingers), [false], line);
  assert.equal(needs("nohup npm test >log &")[0]!.lingers, true);
});

Deno.test("text, longer words and a line that takes the lease itself do not match", () => {
  const lines = [
    "npm testx",
    "npm",
    "npm install test",
    "npm $UNKNOWN",
    "echo npm test",
    "git commit -m 'a; npm test'",
    "cat <<'E'\nnpm test\nE",
    "# npm test",
    "which pytest; command -v pytest; pip install pytest",
    "cat pytest.ini",
    "dev ok",
    "muxbus thread with Tests --ttl 1m --wait 5m -- sh -c 'npm test'",
    "npm test '",
  ];
  for (const line of lines) assert.deepEqual(needs(line), [], line);
});

function matches(pattern: string, kind: string, name: string, fields = {}): boolean {
  const names = findHarness(kind)!.toolNames({ tool_name: name, input: { tool: name }, ...fields });
  return needsOf([{ ...RULE, tools: [pattern] }], { names, runs: [] }).length > 0;
}

Deno.test("one pattern covers each program's name for an MCP tool", () => {
  const names = [
    ["claude", "mcp__web-browser__open_page"],
    ["claude", "mcp__plugin_tools_web-browser__open_page"],
    ["codex", "mcp__web_browser__open_page"],
    ["gemini", "mcp_web-browser_open_page"],
    ["opencode", "web-browser_open_page"],
  ] as const;
  const fitting = [
    "mcp__web-browser__*",
    "mcp__Web_Browser",
    "mcp__*__open_page",
    "mcp_web-browser_*",
    "web-browser_open_*",
    "mcp__*",
  ];
  for (const [kind, name] of names) {
    for (const pattern of fitting) assert.ok(matches(pattern, kind, name), `${pattern} on ${name}`);
    for (const pattern of ["mcp__web-browser__open", "mcp__web-browse__*", "mcp__browser__*"]) {
      assert.ok(!matches(pattern, kind, name), `${pattern} on ${name}`);
    }
  }
  assert.ok(
    matches("mcp__web__open", "gemini", "mcp_w...en", { mcp_context: { server_name: "web", tool_name: "open" } }),
  );
  assert.ok(matches("WebFetch", "opencode", "webfetch"));
  assert.ok(!matches("mcp__*", "opencode", "apply_patch") && !matches("mcp__*", "gemini", "read_file"));
});
