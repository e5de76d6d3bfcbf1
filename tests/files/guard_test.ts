import assert from "node:assert/strict";
import { FileLock } from "../../src/platform/file_lock.ts";
import { inCheckout } from "./checkout.ts";

const AGAIN = /run the same command again/;

inCheckout("replacing a file that another has changed is denied until it is read again", async (repo) => {
  const [web, api] = [await repo.agent("web"), await repo.agent("api")];
  await web.read("src/a.ts");
  await api.edit("src/a.ts", "the fix");
  const denial = "muxbus: src/a.ts was changed by api at HH:MM, after you last saw it at HH:MM.\n" +
    "Replacing or removing the whole file loses that change. Read the file again, and keep the change in what you write.";
  assert.deepEqual(await web.write("src/a.ts", "lost"), { denial });
  for (const line of ["echo x > src/a.ts", "rm src/a.ts", "cp src/b.ts src/a.ts", "mv src/b.ts src/a.ts"]) {
    assert.deepEqual(await web.sh(line), { denial }, line);
  }
  await web.sh("cat src/a.ts");
  assert.deepEqual(await web.write("src/a.ts", "a\nthe fix\nmore\n"), {});
});

inCheckout("a partial edit passes with the notice, and does not count as having seen the change", async (repo) => {
  const [web, api] = [await repo.agent("web"), await repo.agent("api")];
  await web.read("src/a.ts");
  await api.edit("src/a.ts", "the fix");
  assert.deepEqual(await web.edit("src/a.ts", "mine"), {
    told: "muxbus: src/a.ts, which you read at HH:MM, was changed by api",
  });
  for (let count = 0; count < 20; count++) assert.deepEqual(await web.edit("src/a.ts", `mine ${count}`), {});
  assert.match((await web.write("src/a.ts", "lost")).denial!, /changed by api/);
});

inCheckout("a file that was never read is protected until its work is committed", async (repo) => {
  const [web, api] = [await repo.agent("web"), await repo.agent("api")];
  await api.write("new.ts", "work");
  assert.match((await web.write("new.ts", "lost")).denial!, /by api at HH:MM, and you have not read it/);
  await web.sh("echo more >> new.ts; mv new.ts moved.ts");
  assert.match((await web.write("moved.ts", "lost")).denial!, /by api at HH:MM, and you have not read it/);
  await api.sh("git add moved.ts && git commit -qm work");
  assert.deepEqual(await web.write("moved.ts", "fine"), {});
});

inCheckout("scratch files outside the worktree are anybody's", async (repo) => {
  const [web, api] = [await repo.agent("web"), await repo.agent("api")];
  await api.sh("echo 1 > ../scratch");
  assert.deepEqual(await web.sh("echo 2 > ../scratch"), {});
});

inCheckout("a person's change gives a notice, and another's command a denial that says so", async (repo) => {
  const [web, api] = [await repo.agent("web"), await repo.agent("api")];
  await web.read("src/a.ts");
  await repo.person("echo z > src/a.ts");
  assert.match((await web.write("src/a.ts", "mine\n")).told!, /was changed$/);
  repo.put("fix.sh", "echo fixed >> src/a.ts");
  await api.sh("bash fix.sh");
  assert.match((await web.write("src/a.ts", "lost")).denial!, /changed at HH:MM while api ran a command/);
});

inCheckout(
  "git may not take away the work of an agent in mid-turn, and takes a resting one's at the second try",
  async (repo) => {
    const [web, api] = [await repo.agent("web"), await repo.agent("api")];
    await api.edit("src/a.ts", "the fix");
    await web.edit("src/b.ts", "mine");
    for (let count = 0; count < 2; count++) {
      const { denial } = await web.sh("git reset -q --hard");
      assert.match(denial!, /^- src\/a.ts: changed by api \(in mid-turn\)\nFor your own files only: git .*src\/b.ts$/m);
      assert.doesNotMatch(denial!, AGAIN);
    }
    assert.deepEqual(await web.sh("git checkout -- src/b.ts"), {});
    await api.stop();
    assert.match((await web.sh("git stash -q")).denial!, AGAIN);
    assert.match((await web.sh("git reset -q --hard")).denial!, AGAIN);
    await api.edit("src/a.ts", "more");
    await api.fire("SessionEnd");
    assert.match((await web.sh("git reset -q --hard")).denial!, /api \(gone\)/);
    assert.deepEqual(await web.sh("git reset -q --hard"), {});
    assert.equal(repo.text("src/a.ts"), "a\n");
  },
);

inCheckout("git may not take away a file that another's script has made", async (repo) => {
  const [web, api] = [await repo.agent("web"), await repo.agent("api")];
  repo.put("../scaffold.sh", "echo work > made.ts");
  await repo.person("echo note > persons.txt");
  await api.sh("bash ../scaffold.sh");
  const { denial } = await web.sh("git clean -fdq");
  assert.match(denial!, /:\n- made.ts: changed while api \(in mid-turn\) ran a command\nFor/);
  assert.deepEqual(await api.sh("git clean -fdq"), {});
});

inCheckout("a claim makes the denial stand", async (repo) => {
  const [web, api] = [await repo.agent("web"), await repo.agent("api")];
  await api.claim("src/a.ts");
  assert.match((await web.sh("sed -i s/a/b/ src/a.ts")).denial!, /src\/a.ts is held by api/);
  assert.match((await api.hears())!, /web#\d+ waits for .*src\/a.ts", which you hold/);
  assert.deepEqual([await web.sh("git stash -q"), await api.sh("sed -i s/a/b/ src/a.ts")], [{}, {}]);
  await api.stop();
  for (const line of ["git stash", "git stash", "git add -A"]) {
    assert.match((await web.sh(line)).denial!, /src\/a.ts: claimed by api/);
  }
});

inCheckout("a sweep is denied only while the author is in mid-turn", async (repo) => {
  const [web, api] = [await repo.agent("web"), await repo.agent("api")];
  await api.edit("src/a.ts", "half");
  assert.match((await web.sh("git commit -qam all")).denial!, /sweeps up unfinished work of others/);
  await api.stop();
  assert.deepEqual(await web.sh("git add -A && git commit -qm all"), {});
});

for (const by of ["the author", "a person"]) {
  inCheckout(`work that ${by} has committed is nobody's to lose`, async (repo) => {
    const [web, api] = [await repo.agent("web"), await repo.agent("api")];
    await api.edit("src/a.ts", "the fix");
    await (by === "a person" ? repo.person("git commit -qam fix") : api.sh("git commit -qam fix"));
    await web.edit("src/a.ts", "mine");
    assert.deepEqual(await web.sh("git reset -q --hard"), {});
  });
}

inCheckout("work keeps its author through a stash and its return", async (repo) => {
  const [web, api] = [await repo.agent("web"), await repo.agent("api")];
  await api.edit("src/a.ts", "the fix");
  await api.stop();
  await web.sh("git stash -q");
  await web.sh("git stash -q");
  await web.sh("git stash pop -q");
  assert.deepEqual(await api.prompt(), {});
  assert.match((await web.sh("git restore .")).denial!, /changed by api \(in mid-turn\)/);
});

inCheckout("removing a directory is judged by the work in it", async (repo) => {
  const [web, api] = [await repo.agent("web"), await repo.agent("api")];
  await api.write("lib/deep/new.ts", "work");
  await web.write("lib2/own.ts", "mine");
  await web.sh("mv lib moved");
  assert.match((await web.sh("rm -rf moved")).denial!, /Removing moved .*\n- moved\/deep\/new.ts: changed by api/);
  assert.deepEqual(await web.sh("rm -rf lib2 src"), {});
});

inCheckout("another program under the same id is another author", async (repo) => {
  await (await repo.agent("one")).edit("src/a.ts", "the fix");
  const next = await repo.agent("one", { kind: "gemini" });
  assert.match((await next.sh("git stash")).denial!, /changed by one \(gone\)/);
});

inCheckout(
  "the setting turns denials into warnings, or all of this off, and a bad one changes nothing",
  async (repo) => {
    const [web, api] = [await repo.agent("web"), await repo.agent("api")];
    await api.edit("src/a.ts", "the fix");
    repo.put(".muxbus.toml", 'collisions = "of"');
    assert((await web.sh("git stash -q; git stash pop -q")).denial);
    repo.put(".muxbus.toml", 'collisions = "warn"');
    assert.match((await web.sh("git stash -q; git stash pop -q")).told!, /^muxbus: a warning.* git stash takes away/);
    repo.put(".muxbus.toml", 'collisions = "off"');
    assert.deepEqual([await web.write("src/a.ts", "lost"), await api.hears()], [{}, undefined]);
  },
);

inCheckout("a denial needs no lock on the store", async (repo) => {
  const [web, api] = [await repo.agent("web"), await repo.agent("api")];
  await api.write("new.ts", "work");
  const lock = new FileLock(`${repo.world.dir}/store.lock`);
  const release = (await lock.acquire(Infinity))!;
  Deno.truncateSync(`${repo.world.dir}/store.lock`);
  assert.match((await web.write("new.ts", "lost")).denial!, /changed by api/);
  release();
  lock.close();
  await repo.store.transact(() => {});
  assert.deepEqual(repo.warnings.splice(0), ["the store is locked, and nobody gets through"]);
});

inCheckout("hooks that run at once lose no read and no write", async (repo) => {
  const agents = await Promise.all([0, 1, 2, 3, 4, 5].map((n) => repo.agent(`w${n}`)));
  await Promise.all(agents.map((each) => each.read("src/a.ts")));
  await Promise.all(agents.map((each, n) => each.write(`own${n}.ts`, "work")));
  const api = await repo.agent("api");
  await api.edit("src/a.ts", "the fix");
  for (const told of await Promise.all(agents.map((each) => each.hears()))) assert.match(told!, /changed by api$/);
  for (const n of agents.keys()) assert.match((await api.write(`own${n}.ts`, "")).denial!, new RegExp(`by w${n} `));
});

inCheckout("committed work is known as such where git converts line ends", async (repo) => {
  await repo.person("git config core.autocrlf true && rm src/a.ts && git checkout src/a.ts");
  const [web, api] = [await repo.agent("web"), await repo.agent("api")];
  await api.edit("src/a.ts", "the fix\r");
  assert.match((await web.sh("git reset -q --hard")).denial!, /changed by api/);
  await repo.person("git commit -qam fix");
  await web.edit("src/a.ts", "mine\r");
  assert.deepEqual(await web.sh("git reset -q --hard"), {});
});

inCheckout("a log is nobody's work", async (repo) => {
  const [web, api] = [await repo.agent("web"), await repo.agent("api")];
  for (const [n, agent] of [web, api, web].entries()) {
    assert.equal((await agent.sh(`mkdir -p dist; echo ${n} > dist/test.log`)).denial, undefined);
  }
  assert.equal((await api.sh("rm -r dist")).denial, undefined);
});

inCheckout("git leaves a nested worktree alone, and `rm -r` does not", async (repo) => {
  await repo.person("git worktree add -q trees/api");
  const [web, api] = [await repo.agent("web"), await repo.agent("api", { cwd: `${repo.root}/trees/api` })];
  await api.edit("src/a.ts", "the fix");
  for (const line of ["git clean -fdq", "git stash -uq", "git add -A; git reset -q"]) {
    assert.deepEqual(await web.sh(line), {}, line);
  }
  assert.equal(repo.text("trees/api/src/a.ts"), "a\nthe fix\n");
  for (const line of ["rm -rf trees", "git clean -ffd"]) assert.match((await web.sh(line)).denial!, /changed by api/);
});

inCheckout("a conversation that is resumed under another id keeps its work", async (repo) => {
  const first = await repo.agent("one");
  await first.edit("src/a.ts", "mine");
  await first.fire("SessionEnd");
  first.name = "two";
  await first.fire("SessionStart", { source: "resume" });
  assert.deepEqual(await first.sh("git stash -q"), {});
});

inCheckout("work in another worktree is protected as that in the agent's own", async (repo) => {
  await repo.person("git worktree add -q ../other; echo 'echo fixed >> src/a.ts' > ../other/fix.sh");
  const [web, api] = [await repo.agent("web"), await repo.agent("api")];
  for (const each of [web, api]) await each.read("../other/src/a.ts");
  assert.deepEqual(await api.sh("cd ../other && bash fix.sh && echo work > new.ts"), {});
  assert.match((await web.write("../other/src/a.ts", "lost")).denial!, /while api ran a command/);
  assert.match((await web.write("../other/new.ts", "lost")).denial!, /by api at HH:MM, and you have not read it/);
});
