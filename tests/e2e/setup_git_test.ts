import assert from "node:assert/strict";
import { join } from "node:path";
import { snapshot } from "../setup/homes.ts";
import { e2e, type Sandbox, writeExecutable } from "../support/e2e.ts";
import { doctor } from "./doctor_rig.ts";

async function sh(bus: Sandbox, script: string): Promise<void> {
  const { code, stderr } = await bus.sh(`set -e; ${script}`);
  assert.equal(code, 0, stderr);
}

function repository(bus: Sandbox): Promise<void> {
  return sh(
    bus,
    "git init -q; git config user.name t; git config user.email t@example.com; git commit -qm 0 --allow-empty",
  );
}

function commit(bus: Sandbox, env: Record<string, string> = {}, cwd = bus.cwd) {
  return bus.sh("echo x >>held.txt; git add held.txt; git commit -qm x", { cwd, env: { MUXBUS_ID: "bob", ...env } });
}

e2e("a commit of another's file is refused, unless muxbus is gone", async (bus) => {
  await repository(bus);
  const before = snapshot(join(bus.cwd, ".git/hooks"));
  await bus.ok(["setup", "--git"]);
  assert.equal((await bus.ok(["setup", "--git"])).stdout, "git: already wired\n");
  assert.deepEqual(snapshot(bus.home), {});
  assert.equal((await commit(bus)).code, 0);

  await bus.ok(["thread", "claim", "path:held.txt", "--ttl", "10m", "--as", "ada"]);
  const refused = await commit(bus);
  assert.deepEqual([refused.code, /ada/.test(refused.stderr)], [1, true]);
  assert.deepEqual(await commit(bus, { PATH: "/usr/bin:/bin" }), { code: 0, stdout: "", stderr: "" });
  await bus.ok(["setup", "--git", "--uninstall"]);
  assert.deepEqual(snapshot(join(bus.cwd, ".git/hooks")), before);
});

e2e("a hook that is there keeps its say, whatever it is, and comes back as it was", async (bus) => {
  await repository(bus);
  const hook = join(bus.cwd, ".git/hooks/pre-commit");
  for (
    const [make, code, said] of [
      [() => writeExecutable(hook, '#!/bin/sh -e\necho "I am ${0##*/}"; exit 1'), 1, "I am pre-commit\n"],
      [() => writeExecutable(hook, "#!/bin/cat\nno shell\n"), 0, "#!/bin/cat\nno shell\n"],
      [() => Deno.symlink("/usr/bin/false", hook), 1, ""],
      [() => Deno.writeTextFile(hook, "#!/bin/sh\necho switched off; exit 1\n"), 0, ""],
    ] as const
  ) {
    await make();
    const before = snapshot(join(hook, ".."));
    await bus.ok(["setup", "--git"]);
    assert.match(Deno.readTextFileSync(hook), /muxbus guard --staged/);
    assert.deepEqual(await commit(bus), { code, stdout: "", stderr: said });
    await bus.ok(["setup", "--git", "--uninstall"]);
    assert.deepEqual(snapshot(join(hook, "..")), before);
    Deno.removeSync(hook);
  }
});

e2e("the guard goes where git looks: the shared folder of a worktree, or core.hooksPath", async (bus) => {
  assert.match((await bus.run(["setup", "--git"])).stderr, /not a git repository.*inside a repository/);
  await repository(bus);
  await sh(bus, "git worktree add -q ../tree; mkdir sub");
  const installed = async (cwd: string) =>
    (await bus.json(["setup", "--git", "--json"], { cwd })).results[0].edits[0].path;
  assert.equal(await installed(join(bus.root, "tree")), join(bus.cwd, ".git/hooks/pre-commit"));
  await bus.ok(["setup", "--git", "--uninstall"]);

  await sh(bus, "git config core.hooksPath 'our tools/hooks'");
  const before = snapshot(bus.cwd);
  assert.equal(await installed(join(bus.cwd, "sub")), join(bus.cwd, "our tools/hooks/pre-commit"));
  await bus.ok(["setup", "--git", "--uninstall"]);
  assert.deepEqual(snapshot(bus.cwd), before);
});

// What husky 9 does on each `npm install`. tests/agents-real/husky_test.ts runs husky itself.
const HUSKY = `git config core.hooksPath .husky/_; mkdir -p .husky/_
  echo '[ ! -f .husky/pre-commit ] || sh -e .husky/pre-commit' >.husky/_/h
  printf '#!/usr/bin/env sh\\n. .husky/_/h' >.husky/_/pre-commit; chmod +x .husky/_/pre-commit`;

e2e("doctor tells when a hook manager has dropped the guard, and under husky the guard lasts", async (bus) => {
  await repository(bus);
  await bus.ok(["thread", "claim", "path:held.txt", "--ttl", "10m", "--as", "ada"]);
  await bus.ok(["setup", "--git"]);
  await sh(bus, "printf '#!/bin/sh\\nexit 0' >.git/hooks/pre-commit");
  (await doctor(bus)).has("git", /^fail: the commit guard is gone.* => run `muxbus setup --git` again/);

  await sh(bus, `${HUSKY}; printf 'echo linted' >.husky/pre-commit`);
  await bus.ok(["setup", "--git"]);
  await sh(bus, HUSKY);
  assert.match((await commit(bus)).stderr, /held by ada/);
  (await doctor(bus)).has("git", /^ok: commits are guarded by .*\.husky\/pre-commit/);
  await bus.ok(["setup", "--git", "--uninstall"]);
  assert.equal(Deno.readTextFileSync(join(bus.cwd, ".husky/pre-commit")), "echo linted");
});
