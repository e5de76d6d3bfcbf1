import assert from "node:assert/strict";
import { describeProblem, readSettings } from "../../src/platform/settings.ts";
import { withFiles } from "../support/files.ts";

const [SHARED, OWN] = ["repo/.muxbus.toml", "state/config.toml"];

/** The mode in force, then each problem. */
function read(files: Record<string, string>, prepare?: (shared: string) => unknown): Promise<string[]> {
  return withFiles({ "repo/README": "", ...files }, async (dir) => {
    await prepare?.(`${dir}/${SHARED}`);
    const { collisions, problems } = readSettings({ MUXBUS_HOME: `${dir}/state` }, `${dir}/repo`);
    return [collisions, ...problems.map((problem) => describeProblem(problem).replace(`${dir}/`, ""))];
  });
}

Deno.test("the worktree's file wins over the state directory's, and that over the default", async () => {
  assert.deepEqual(await read({}), ["deny"]);
  assert.deepEqual(await read({ [OWN]: 'collisions = "off"', [SHARED]: "# nothing" }), ["off"]);
  assert.deepEqual(await read({ [OWN]: 'collisions = "off"', [SHARED]: 'collisions = "warn"' }), ["warn"]);
  assert.deepEqual(await read({ state: "a file" }), ["deny"]);
  assert.deepEqual(readSettings({}, undefined), { collisions: "deny", rules: [], problems: [] });
});

Deno.test("a BOM, CRLF, letter case, spaces and a link change nothing", async () => {
  assert.deepEqual(await read({ [SHARED]: "\uFEFF# ours\r\n\r\n  Collisions = ' WARN '\r\n" }), ["warn"]);
  assert.deepEqual(await read({ team: 'collisions = "warn"' }, (path) => Deno.symlink("../team", path)), ["warn"]);
});

Deno.test("a bad setting is named with its line, and denies though the weaker file says off", async () => {
  const cases: [string, RegExp][] = [
    ['\ncollisions = "of"', /^2: collisions is "of"; set it to "deny", "warn" or "off"$/],
    ["collisions = false", /^1: collisions is false;/],
    ['# a\n[collisions]\nmode = "off"', /^2: collisions is a table;/],
    ["# a\r\n\r\ncollisions = off\r\n", /^3: this is not valid TOML/],
    ['# colisions\n"colisions" = "off"', /^2: there is no setting colisions; did you mean collisions\?$/],
    ['[muxbus]\ncollisions = "off"', /^1: there is no setting muxbus; the settings are: collisions, lease$/],
    ["constructor = 1", /^1: there is no setting constructor/],
    ['collisions = "off"\nCOLLISIONS = "off"', /^2: collisions is set twice/],
    ['collisions = "\\u001b[2J\\n"', /^1: collisions is "\\u001b\[2J\\n";/],
    ["c\0o\0", /^ it is not UTF-8/],
    [`collisions = "off"\n${"#".repeat(70_000)}`, /^ it is over the limit of 64 KiB/],
  ];
  for (const [text, expected] of cases) {
    const [mode, ...problems] = await read({ [OWN]: 'collisions = "off"', [SHARED]: text });
    assert.deepEqual([mode, problems.length], ["deny", 1], text);
    assert.match(problems[0]!.replace(`${SHARED}:`, ""), expected);
  }
});

Deno.test("a good value stands beside an unknown key, and over a bad weaker file", async () => {
  const [mode, ...problems] = await read({ [OWN]: "=", [SHARED]: 'collisions = "warn"\n[[later]]' });
  assert.deepEqual([mode, ...problems.map((text) => text.split(": ")[0])], ["warn", `${OWN}:1`, `${SHARED}:2`]);
});

Deno.test("what is no file is a problem, and is not opened", async () => {
  const cases: [(path: string) => unknown, RegExp][] = [
    [(path) => Deno.mkdir(path), /not a regular file/],
    [(path) => new Deno.Command("mkfifo", { args: [path] }).output(), /not a regular file/],
    [(path) => Deno.symlink("gone", path), /a link to a file that is missing/],
    [(path) => Deno.symlink(path, path), /cannot be read/],
  ];
  for (const [prepare, expected] of cases) {
    const [mode, problem] = await read({ [OWN]: 'collisions = "off"' }, prepare);
    assert.equal(mode, "deny");
    assert.match(problem!, expected);
  }
});
