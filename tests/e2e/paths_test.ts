import assert from "node:assert/strict";
import { e2e, type Sandbox } from "../support/e2e.ts";
import { holds, started, thread } from "./leases_rig.ts";

const REPO = "git init -q . && git config user.name test && git config user.email test@example.invalid";

async function prepare(bus: Sandbox, script: string) {
  const { code, stderr } = await bus.sh(`set -e; ${script}`);
  assert.equal(code, 0, stderr);
}

e2e("of overlapping claims made at once, one is granted", async (bus) => {
  const globs = ["src/**", "src/auth", "**/login.ts", "./src/auth/*.ts", `${bus.cwd}/src/auth/login.ts`];
  const results = await Promise.all(globs.map((glob, n) => bus.run(thread(`claim path:${glob} --as a${n}`))));
  assert.deepEqual(results.map(({ code }) => code).sort(), [0, 1, 1, 1, 1]);
  assert.equal((await holds(bus)).length, 1);
});

e2e("overlapping claims are served in order of arrival", async (bus) => {
  bus.env.MUXBUS_PID = "7";
  await bus.ok(thread("claim path:src/a.ts --as ada"));
  const wide = await started(bus, thread("claim path:src/** --as bob --wait 2m"), "waiting");
  const narrow = await started(bus, thread("claim path:src/b.ts --as cy --wait 2m"), "goes first to bob");
  await bus.ok(thread("release path:src/a.ts --as ada"));
  assert.equal((await wide.closed).code, 0);
  assert.match((await bus.run(["guard", "src/b.ts"])).stderr, /held by bob/);
  await bus.ok(thread("release path:src/** --as bob"));
  assert.equal((await narrow.closed).code, 0);
});

e2e("a claim from a directory with glob characters is literal, and is released by another spelling", async (bus) => {
  bus.env.MUXBUS_PID = "7";
  const cwd = `${bus.home}/[ab] {c,d} (e)*`;
  Deno.mkdirSync(cwd);
  Deno.symlinkSync(cwd, `${bus.home}/link`);
  await bus.ok(thread("claim path:new --as ada"), { cwd });
  Deno.mkdirSync(`${cwd}/new`);
  assert.equal((await bus.run(["guard", "new/a.ts"], { cwd })).code, 1);
  await bus.ok(["guard", `${bus.home}/a c (e)x/new/a.ts`]);
  await bus.ok(thread("release path:~/link/new/ --as ada"));
});

e2e("guard passes the holder, stops the rest, and gives a command that claims the very file", async (bus) => {
  bus.env.MUXBUS_PID = "7";
  const file = "src/it's $(a) *[b]\n.ts";
  await bus.ok(thread("claim path:src --as ada --ttl 20m --why refactor"));
  const own = await bus.ok(["guard", file, "--as", "ada"]);
  assert.equal(own.stdout + own.stderr, "");
  const { code, stderr } = await bus.run(["guard", file]);
  assert.equal(code, 1);
  assert.match(stderr, /held by ada#7 until .*\n.*"refactor"\n/);
  await bus.ok(thread("release path:src --as ada"));
  await prepare(bus, `${stderr.match(/muxbus thread claim .*/)![0]} --as bob`);
  assert.match((await bus.run(["guard", file])).stderr, /held by bob/);
  assert.deepEqual(await bus.json(["guard", "--json", "src/other.ts"]), []);
  await bus.ok(thread("with path:lib --as ada --ttl 1m -- muxbus guard lib/a.ts"));
  assert.equal((await bus.run(["guard"])).code, 2);
});

e2e("guard --staged sees renames, deletions and odd names, and spares another worktree", async (bus) => {
  assert.match((await bus.run(["guard", "--staged"])).stderr, /cannot list the staged files/);
  await prepare(bus, `${REPO}; mkdir src; echo 1 >src/old; echo 2 >src/gone; git add .; git commit -qm first`);
  await prepare(bus, `git mv src/old moved; git rm -q src/gone; mkdir -p src; echo 3 >$'src/é "\\n'; git add .`);
  await prepare(bus, "git worktree add -q .worktrees/x; cd .worktrees/x; git rm -q src/old");
  await bus.ok(thread("claim path:** --as ada"));
  const { code, stdout } = await bus.run(["guard", "--staged", "--json"], { cwd: `${bus.cwd}/src` });
  assert.equal(code, 1);
  assert.deepEqual(
    JSON.parse(stdout).map(({ path }: { path: string }) => path.slice(bus.cwd.length + 1)),
    ["moved", "src/gone", "src/old", 'src/é "\n'],
  );
  await bus.ok(["guard", "--staged"], { cwd: `${bus.cwd}/.worktrees/x` });
  await bus.ok(thread("claim path:** --as bob"), { cwd: `${bus.cwd}/.worktrees/x` });
});

e2e("a claimed file that has become a link can be released", async (bus) => {
  bus.env.MUXBUS_PID = "7";
  await bus.ok(thread("claim path:a.ts --as ada"));
  Deno.symlinkSync("b.ts", `${bus.cwd}/a.ts`);
  assert.equal((await bus.run(["guard", "b.ts"])).code, 1);
  await bus.ok(thread("release path:a.ts --as ada"));
  assert.deepEqual(await holds(bus), []);
});
