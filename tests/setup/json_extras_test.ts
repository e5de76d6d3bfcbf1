import assert from "node:assert/strict";
import { findHarness } from "../../src/harnesses/harnesses.ts";
import { checkJsonExtras } from "../../src/setup/json_extras.ts";
import { setupStatus } from "../../src/setup/status.ts";
import { snapshot, withHome } from "./homes.ts";

const SPELLINGS = {
  "line 2 has a comment": '{\r\n"a": 1 // mine\r\n}',
  "line 3 has a trailing comma": '{\n"a": [\n1,\n]}',
  "line 1 has a byte order mark": '\uFEFF{"a": 1}',
};

// As tests/agents-real/settings_test.ts finds it on the programs themselves.
const REFUSED = {
  claude: [".claude/settings.json", /comment|comma/],
  codex: [".codex/hooks.json", /comment|comma|mark/],
  gemini: [".gemini/settings.json", /comma|mark/],
  opencode: [".config/opencode/opencode.json", /nothing/],
  copilot: [".copilot/settings.json", /nothing/],
  qwen: [".qwen/settings.json", /comma/],
} as const;

for (const [kind, [file, refused]] of Object.entries(REFUSED)) {
  Deno.test(`${kind}'s settings are refused, by file and line, just where it cannot read them`, async () => {
    for (const [fault, text] of Object.entries(SPELLINGS)) {
      await withHome({ [file]: text }, (home) => {
        if (!refused.test(fault)) return assert.notDeepEqual(home.install(kind).edits, []);
        const before = snapshot(home.dir);
        const problem = `${fault}, so ${kind} cannot read the file`;
        assert.throws(() => home.install(kind), { message: `cannot use ${home.path(file)}: ${problem}` });
        assert.equal(setupStatus(findHarness(kind)!, home.caller).parts[0]!.problem, problem);
        assert.deepEqual(snapshot(home.dir), before);
      });
    }
  });
}

Deno.test("what only looks like a comment or a trailing comma is none", () => {
  for (const text of ['{"a": "// ,}", "b": [1, []], "c": [1, {}]}', '{"a": [{"b": null}, "/* ,] */"]}', " "]) {
    checkJsonExtras(text, "strict", []);
  }
  assert.throws(() => checkJsonExtras('{"a": {}, /* x */\n}', "lax", ["comment"]), /line 1 has a trailing comma/);
});

Deno.test("a file that its program cannot read is still unwired", () =>
  withHome({ ".claude/settings.json": '{"a": 1}' }, (home) => {
    home.install("claude");
    home.edit(".claude/settings.json", (text) => `// mine\n${text}`);
    home.uninstall("claude");
    assert.equal(home.read(".claude/settings.json"), '// mine\n{"a": 1}');
  }));
