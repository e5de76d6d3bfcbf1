import assert from "node:assert/strict";
import { hook } from "../hook/program_driver.ts";
import { e2e, type Sandbox } from "../support/e2e.ts";

/** A repository in which ada and bob are in mid-turn. Returns a way to run a line as one of them. */
async function checkout(bus: Sandbox) {
  const commit = "git -c user.name=test -c user.email=test@invalid commit -qm start";
  assert.equal(
    (await bus.sh(`git init -q && mkdir src && echo 1 | tee src/{a,b,c,d} && git add . && ${commit}`)).code,
    0,
  );
  for (const id of ["ada", "bob"]) await hook(bus, id, "UserPromptSubmit", { cwd: bus.cwd, prompt: "begin" });
  return async (id: string, command: string) => {
    const call = { cwd: bus.cwd, tool_name: "Bash", tool_input: { command }, tool_use_id: crypto.randomUUID() };
    await hook(bus, id, "PreToolUse", call);
    assert.equal((await bus.sh(command)).code, 0);
    await hook(bus, id, "PostToolUse", call);
  };
}

/** The lines that `who` prints, without what differs from run to run. */
async function who(bus: Sandbox, args: string[] = [], cwd = bus.cwd): Promise<string[]> {
  const { stdout, stderr } = await bus.ok(["who", ...args], { cwd });
  assert.equal(stderr, "");
  return stdout.replace(/\d\d:\d\d/g, "T").replace(/#\d+/g, "").replace(/in \d+m\w*/g, "soon").replaceAll(bus.cwd, "")
    .trimEnd().split("\n");
}

e2e("who names holders, writers and readers, and an author plainly only when it is certain", async (bus) => {
  const run = await checkout(bus);
  assert.deepEqual(await who(bus), ["nothing is uncommitted"]);
  await run("bob", "cat src/a src/b");
  await run("ada", "echo 2 >>src/a; rm src/c");
  await run("bob", `awk 'BEGIN { print 3 >ARGV[1] }' src/b`);
  await hook(bus, "bob", "Stop", { cwd: bus.cwd });
  await bus.ok(["thread", "claim", "path:src/a", "path:src/new/**", "--ttl", "20m", "--as", "ada", "--why", "the fix"]);
  await bus.sh("echo mine >notes; ln -s ../src/a .git/link");

  const a = [
    "src/a",
    '  held by ada as path:/src/a (expires soon): "the fix"',
    "  written by ada at T",
    "  read by bob at T (stale)",
  ];
  assert.deepEqual(await who(bus, [".git/link", "src/../src/a", "src/d", "typo"]), [
    ...a,
    ...["src/d", "  no claim, and no read or write on record", "typo", "  no such file"],
  ]);
  assert.deepEqual(await who(bus, ["src/"]), [
    ...["src", '  held by ada as path:/src/new/** (expires soon): "the fix"', ...a],
    ...[
      "src/b",
      "  written at T, while bob ran a command",
      "  read by bob at T",
      "src/c",
      "  removed by ada at T",
    ],
  ]);
  assert.deepEqual(await who(bus, [], `${bus.cwd}/src`), [
    ...["ada (in mid-turn)", "  a  T, held by ada", "  c  T, removed"],
    ...["while bob (at rest) ran a command", "  b  T", "no known author", "  ../notes"],
  ]);
  const files = await bus.json(["who", "--json"]);
  // deno-lint-ignore no-explicit-any
  assert.deepEqual(files.map(({ path, last_write: write }: any) => [path, write?.author, write?.during_command_of]), [
    [`${bus.cwd}/notes`, undefined, undefined],
    [`${bus.cwd}/src/a`, "ada", null],
    [`${bus.cwd}/src/b`, null, "bob"],
    [`${bus.cwd}/src/c`, "ada", null],
  ]);
});

e2e("who gives a file that a script made the likely author that the git guard gives it", async (bus) => {
  const run = await checkout(bus);
  await run("bob", `python3 -c "open('made', 'w').write('1')"`);
  assert.deepEqual(await who(bus), ["while bob (in mid-turn) ran a command", "  made  T"]);
});

e2e("who keeps odd names as text, cuts a long list short, and says what it cannot know", async (bus) => {
  const outside = await bus.run(["who"]);
  assert.equal(outside.code, 1);
  assert.match(outside.stderr, /in no git worktree.*name the files\n$/);
  assert.match((await bus.run(["who", ""])).stderr, /a path is empty/);

  await bus.sh("git init -q");
  const odd = "a\x1b[2J\x9b\nada  (gone)";
  await Deno.writeTextFile(`${bus.cwd}/${odd}`, "");
  const shown = String.raw`"a\u001b[2J\x9b\nada  (gone)"`;
  assert.deepEqual([await who(bus), (await who(bus, [odd]))[0]], [["no known author", `  ${shown}`], shown]);

  await bus.sh("touch f{1..59}");
  assert.deepEqual((await who(bus)).slice(51), ["  and 10 more files; --all shows them"]);
  assert.equal((await who(bus, ["--all"])).length, 61);

  await Deno.writeTextFile(`${bus.cwd}/.muxbus.toml`, 'collisions = "off"\ncolour = 1');
  assert.match(
    (await bus.ok(["who", "f1", "f2"])).stderr,
    /^.*toml:2: there is no setting colour.*\n.*not being recorded\n$/,
  );
});
