import assert from "node:assert/strict";
import { readSettings } from "../../src/platform/settings.ts";
import { withFiles } from "../support/files.ts";

const BROWSER = '[[lease]]\nresource = "browser"\ntools = ["mcp__playwright__*"]\n';
const TESTS = '[[lease]]\nresource = "tests"\ncommands = ["npm  test", "pytest"]\nslots = 2\n';
const READ = { browser: "browser: mcp__playwright__*; 300s; 1", tests: "tests: npm test,pytest; 300s; 2" };

function read(shared: string, own = "") {
  return withFiles({ "repo/.muxbus.toml": shared, "state/config.toml": own }, (dir) => {
    const { rules, problems } = readSettings({ MUXBUS_HOME: `${dir}/state` }, `${dir}/repo`);
    return {
      rules: rules.map(({ resource, tools, commands, ttl, slots }) =>
        `${resource}: ${[...tools, ...commands.map((words) => words.join(" "))]}; ${ttl / 1000}s; ${slots}`
      ),
      problems: problems.map(({ line, message, hint }) => `${line}: ${message}; ${hint}`),
    };
  });
}

Deno.test("the rules of both files apply, however they are spelled", async () => {
  assert.deepEqual(await read(TESTS, BROWSER), { rules: [READ.browser, READ.tests], problems: [] });
  const loose = '\uFEFF[[Lease]]\r\n  Resource = " gpu "\r\n  TOOLS = "render"\r\n  ttl = "90s"\r\n';
  assert.deepEqual(await read(loose), { rules: ["gpu: render; 90s; 1"], problems: [] });
  assert.deepEqual((await read('lease = [{ resource = "a", tools = ["b"] }]')).rules, ["a: b; 300s; 1"]);
});

Deno.test("a mistake in a rule is named with its line, and turns off no more than it must", async () => {
  const gpu = "gpu: render; 300s; 1";
  const cases: [body: string, problem: RegExp, left?: string][] = [
    ['resource = "gpu"\ntools = ["render"]\nttl = 300', /^7: ttl is 300; give a time/, gpu],
    ['resource = "gpu"\ntools = ["render"]\nttl = "0"', /^7: ttl is "0"/, gpu],
    ['resource = "gpu"\ntools = [\n"render"\n"other"\n]', /^8: .*commas in a list/, gpu],
    ['resource = "gpu"\nslots = "2"\ntools = ["render"]', /^6: slots is "2"; .*no quotes/, gpu],
    ['resource = "gpu"\nslots = 0\ntools = ["render"]', /^6: slots is 0/, gpu],
    ['resource = "gpu"\ntools = ["render"]\nslot = 2', /^7: a rule has no setting slot; did you mean slots/, gpu],
    ['resource = "gpu"\ntools = ["render"]\ncollisions = "off"', /^7: .*move it above the first/, gpu],
    ['resource = "gpu"\ntools = ["render", 7]', /^6: tools has 7/, gpu],
    ['resource = "gpu"\ntools = ["render", "mcp__a__.*"]', /^6: "mcp__a__\.\*" is no tool's name/, gpu],
    ['resource = "gpu"\ntools = ["render"]\nttl = 5m', /^7: this is not valid TOML; .*text in quotes/, gpu],
    ['resource = "gpu"\ntools = ["render"]\ntools = ["other"]', /^7: this is not valid TOML/, gpu],
    ['resource = "gpu"\ntools = ["render"]\nttl =\u00a0"1m"', /^7: .*TOML; retype the invisible U\+00A0/, gpu],
    ['resource = “gpu”\ntools = ["render"]', /^5: .*TOML; retype the “/],
    ['resource = "gpu"\ncommands = ["cd a && make"]', /^6: "cd a && make" has shell syntax/],
    ['resource = "gpu"', /^4: this rule matches nothing/],
    ['tools = ["render"]', /^4: this rule has no resource/],
    ['resource = ""\ntools = ["render"]', /^5: resource is ""/],
    ['resource = "path:a"\ntools = ["render"]', /^5: a rule cannot take files/],
    ['resource = "gpu\ntools = ["render"]', /^5: this is not valid TOML/],
  ];
  for (const [body, problem, left] of cases) {
    const { rules, problems } = await read(`${BROWSER}[[lease]]\n${body}\n${TESTS}`);
    assert.deepEqual(rules, [READ.browser, ...left ? [left] : [], READ.tests], body);
    assert.equal(problems.length, 1, `${body}: ${problems}`);
    assert.match(problems[0]!, problem);
  }
});

Deno.test("good rules apply after a mistake elsewhere in the file", async () => {
  const strangers = Array.from({ length: 50 }, (_, n) => `key${n} = 1\n`).join("");
  const files = [
    `collisions = warn\n${BROWSER}${TESTS}`,
    `${BROWSER}[other]\nlist = [1,\n${TESTS}`,
    `${BROWSER}${TESTS.replace("]]", "]")}`,
    `${BROWSER.replace("[[lease]]", "[lease]")}${TESTS}`,
    `${BROWSER}${TESTS}<<<<<<< HEAD\n`,
    `${strangers}${BROWSER}${TESTS}`,
  ];
  for (const text of files) {
    const { rules, problems } = await read(text);
    assert.deepEqual(rules, [READ.browser, READ.tests], text);
    assert.ok(problems.length > 0 && problems.length <= 10, text);
  }
  const many = await read(BROWSER.repeat(101));
  assert.deepEqual([many.rules.length, many.problems.map((text) => text.split(";")[0])], [100, [
    "301: there are more than 100 rules",
  ]]);
});
