import assert from "node:assert/strict";
import * as fc from "fast-check";
import { parse as parseJsonc } from "jsonc-parser";
import { parse as parseToml } from "smol-toml";
import { findHarness } from "../../src/harnesses/harnesses.ts";
import { settingsFiles } from "../../src/setup/settings_files.ts";
import { snapshot, withHome } from "./homes.ts";

const GAPS = ["", "", " ", "\n", "\n  ", "\r\n\t", "\n\n    ", " // note, }\n", "/* ] */", "\r\n// é\r\n"];

// JSON with any white space and comments between its tokens, and perhaps trailing commas.
function spell(value: unknown, next: () => number): string {
  const gap = () => GAPS[next() % GAPS.length]!;
  if (typeof value !== "object" || value === null) return gap() + JSON.stringify(value) + gap();
  const list = Array.isArray(value);
  const items = Object.entries(value).map(([key, item]) => (list ? "" : `${spell(key, next)}:`) + spell(item, next));
  const inside = items.join(",") + (items.length > 0 && next() % 3 === 0 ? "," : "") + gap();
  return gap() + (list ? `[${inside}]` : `{${inside}}`) + gap();
}

const some = (shape: Record<string, fc.Arbitrary<unknown>>) => fc.record(shape, { requiredKeys: [] });
const groups = fc.array(fc.constant({ hooks: [{ type: "command", command: "say done" }] }), { maxLength: 2 });
const verdict = fc.constantFrom("ask", "allow", "deny");
const CASES = {
  claude: some({
    model: fc.string(),
    hooks: some({ Stop: groups, PreCompact: groups, PreToolUse: groups }),
    permissions: some({ allow: fc.subarray(["Read", "Bash(muxbus list:*)", "Bash(tmux:*)"]), deny: fc.constant([]) }),
  }),
  opencode: some({
    permission: fc.oneof(
      verdict,
      some({ "*": verdict, bash: fc.oneof(verdict, some({ "*": verdict, "rm *": verdict })) }),
    ),
  }),
};

for (const [kind, settings] of Object.entries(CASES)) {
  Deno.test(`${kind}'s settings come back byte for byte, however they are laid out`, () => {
    const files = settingsFiles(findHarness(kind)!, { env: { HOME: "/nowhere" }, cwd: "/" }, { tmux: true, mcp: true });
    const { parts } = files.find(({ path }) => path.endsWith(".json"))!;
    const add = (text: string) => parts.reduce((sofar, part) => part.add(sofar)!, text);
    const choices = fc.array(fc.nat(29), { minLength: 1, maxLength: 40 });
    fc.assert(
      fc.property(settings, choices, fc.constantFrom("", "\uFEFF"), (value, choices, bom) => {
        let used = 0;
        const original = bom + spell(value, () => choices[used++ % choices.length]!);
        const wired = add(original);
        if (kind === "claude") assert.ok(parseJsonc(wired).permissions.allow.includes("Bash(muxbus wait:*)"));
        assert.equal(add(wired), wired);
        assert.equal(parts.reduceRight((text, part) => part.remove(text, original)!, wired), original);
      }),
      { seed: 4, numRuns: 100 },
    );
  });
}

Deno.test("a settings file with no value in it comes back as it was", async () => {
  for (const text of ["", "\n", "// later", "/* later */\r\n", "{}", "{ }\n", "{\n}\n"]) {
    await withHome({ ".gemini/settings.json": text }, (home) => {
      const before = snapshot(home.dir);
      home.install("gemini");
      assert.equal(parseJsonc(home.read(".gemini/settings.json")).hooks.BeforeTool.length, 1);
      home.uninstall("gemini");
      assert.deepEqual(snapshot(home.dir), before);
    });
  }
});

Deno.test("new lines follow the file's own indentation and line ends", () =>
  withHome({ ".gemini/settings.json": '{\r\n\t"model": "opus" // best\r\n}' }, (home) => {
    home.install("gemini");
    const text = home.read(".gemini/settings.json");
    assert.ok(text.startsWith('{\r\n\t"model": "opus", // best\r\n\t"hooks": {\r\n\t\t"SessionStart": [\r\n\t\t\t{'));
    assert.doesNotMatch(text, /[^\r]\n|\n\t* /);
    assert.ok(text.endsWith("\r\n\t\t]\r\n\t}\r\n}"));
  }));

Deno.test("Codex's sandbox gets the state directory, and config.toml comes back byte for byte", async () => {
  const table = "[sandbox_workspace_write]";
  for (
    const [text, others] of [
      ["", []],
      ['model = "o"', []],
      ["# last words", []],
      ['\uFEFFmodel = "o"\r\n\r\n[projects."/a"]\r\ntrust_level = "trusted"\r\n', []],
      [`# ${table}\n# writable_roots = ["/no"]\nbig = 9007199254740993\n`, []],
      [`${table} # mine\r\nnetwork_access = false\r\n[tui]\r\n`, []],
      [table, []],
      [`${table}\nwritable_roots = []\n`, []],
      [`${table}\nwritable_roots = ["/a"]`, ["/a"]],
      [`${table}\nwritable_roots = [ # why\n  '/a',\n]\n`, ["/a"]],
      ['sandbox_workspace_write = { writable_roots = ["/a"] }\n', ["/a"]],
    ] as const
  ) {
    await withHome({ ".codex/config.toml": text }, (home) => {
      home.env.MUXBUS_HOME = home.path('a "$&" \\ bus');
      const before = snapshot(home.dir);
      home.install("codex");
      const config = parseToml(home.read(".codex/config.toml").replace("\uFEFF", ""), { integersAsBigInt: true });
      assert.deepEqual(config.sandbox_workspace_write.writable_roots, [home.env.MUXBUS_HOME, ...others], text);
      assert.deepEqual(home.install("codex").edits, []);
      home.uninstall("codex");
      assert.deepEqual(snapshot(home.dir), before);
    });
  }
});
