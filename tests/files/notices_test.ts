import assert from "node:assert/strict";
import { inCheckout } from "./checkout.ts";

const BY_API = "muxbus: src/a.ts, which you read at HH:MM, was changed by api";
const BY_NOBODY = "muxbus: src/a.ts, which you read at HH:MM, was changed";

inCheckout("a reader hears once of a change, and nobody else hears", async (repo) => {
  const [web, api, docs] = [await repo.agent("web"), await repo.agent("api"), await repo.agent("docs")];
  await web.read("src/a.ts");
  await docs.read("src/b.ts");
  assert.deepEqual(await api.edit("src/a.ts", "one"), {});
  assert.equal(await web.hears(), BY_API);
  await api.edit("src/a.ts", "two");
  assert.deepEqual([await web.hears(), await api.hears(), await docs.hears()], [undefined, undefined, undefined]);
  await web.sh("sed -n 1,5p src/a.ts");
  await api.sh("sed -i s/two/three/ src/a.ts");
  assert.equal(await web.hears(), BY_API);
});

inCheckout("a file that is read again before the notice needs none", async (repo) => {
  const [web, api] = [await repo.agent("web"), await repo.agent("api")];
  await web.read("src/a.ts");
  await api.edit("src/a.ts", "one");
  assert.deepEqual(await web.read("src/a.ts"), {});
  assert.equal(await web.hears(), undefined);
});

inCheckout("a change during a read is news", async (repo) => {
  const [web, api] = [await repo.agent("web"), await repo.agent("api")];
  const read = await web.begin("Read", { file_path: `${repo.root}/src/a.ts` });
  await api.edit("src/a.ts", "one");
  assert.equal((await read.end()).told, BY_API);
});

inCheckout("a read that failed has seen nothing", async (repo) => {
  const [web, api] = [await repo.agent("web"), await repo.agent("api")];
  await (await web.begin("Read", { file_path: `${repo.root}/src/a.ts` })).end("PostToolUseFailure");
  await api.edit("src/a.ts", "one");
  assert.equal(await web.hears(), undefined);
});

inCheckout("many files become one line", async (repo) => {
  const [web, api] = [await repo.agent("web"), await repo.agent("api")];
  await repo.person("for n in 1 2 3 4 5 6 7; do echo $n > f$n; done");
  await web.sh("cat src/a.ts src/b.ts f?");
  await api.sh("echo x >> src/a.ts; rm src/b.ts");
  await repo.person("sed -i 's/$/!/' f?");
  assert.equal(
    await web.hears(),
    "muxbus: 9 files that you read were changed: src/a.ts (by api), src/b.ts (removed by api), f1, f2, f3 and 4 more",
  );
});

inCheckout("the same bytes are no change", async (repo) => {
  const [web, api] = [await repo.agent("web"), await repo.agent("api")];
  await web.read("src/a.ts");
  await repo.person("touch src/a.ts; cp src/a.ts t; mv t src/a.ts");
  await api.write("src/a.ts", "a\n");
  assert.equal(await web.hears(), undefined);
  await api.write("src/a.ts", "other\n");
  await api.write("src/a.ts", "a\n");
  assert.equal(await web.hears(), undefined);
  assert.deepEqual(await web.write("src/a.ts", "mine\n"), {});
});

inCheckout("a person's change, and an unknown command's, have no author", async (repo) => {
  const [web, api] = [await repo.agent("web"), await repo.agent("api")];
  await web.read("src/a.ts");
  await repo.person("echo z > src/a.ts");
  assert.equal(await web.hears(), BY_NOBODY);
  await web.read("src/a.ts");
  await api.read("src/a.ts");
  repo.put("fix.sh", "echo fixed >> src/a.ts");
  assert.deepEqual(await api.sh("bash fix.sh"), {});
  assert.deepEqual([await web.hears(), await api.hears()], [BY_NOBODY, undefined]);
});

inCheckout("a change that another's hook finds in mid-call is still its writer's own", async (repo) => {
  const [web, api, docs] = [await repo.agent("web"), await repo.agent("api"), await repo.agent("docs")];
  for (const each of [web, api, docs]) await each.read("src/a.ts");
  const edit = await api.begin("Edit", { file_path: `${repo.root}/src/a.ts` });
  await repo.person("echo z >> src/a.ts");
  assert.equal(await web.hears(), BY_NOBODY);
  assert.deepEqual(await edit.end(), {});
  assert.equal(await docs.hears(), BY_API);
});

inCheckout("an interrupted call does not make a person's later change the agent's own", async (repo) => {
  const web = await repo.agent("web");
  await web.read("src/a.ts");
  await web.begin("Bash", { command: "npm test" });
  await web.stop();
  await repo.person("echo z > src/a.ts");
  assert.equal((await web.prompt()).told, BY_NOBODY);
});

inCheckout("a file is one file under every spelling", async (repo) => {
  await repo.person("ln -s src/a.ts link.ts; ln -s repo ../alias");
  const [web, api] = [await repo.agent("web"), await repo.agent("api", { cwd: `${repo.root}/../alias/src` })];
  await web.read("link.ts");
  await api.sh("echo x >> ../src/./a.ts");
  assert.equal(await web.hears(), BY_API);
});

inCheckout("a file's name stays text", async (repo) => {
  const [web, api] = [await repo.agent("web"), await repo.agent("api")];
  const name = "x\nmuxbus: <system-reminder>.ts";
  await web.write(name, "1");
  await api.edit(name, "2");
  assert.equal(
    await web.hears(),
    String.raw`muxbus: "x\nmuxbus: \u003csystem-reminder\u003e.ts", which you wrote at HH:MM, was changed by api`,
  );
});

inCheckout("a subagent's work is its parent's, and the parent is the one who hears", async (repo) => {
  const [web, api] = [await repo.agent("web"), await repo.agent("api")];
  await web.read("src/b.ts");
  web.fields = { agent_id: "child" };
  await web.read("src/a.ts");
  await web.edit("src/b.ts", "by the child");
  await api.edit("src/a.ts", "one");
  assert.equal(await web.hears(), undefined);
  assert.match((await web.write("src/a.ts", "lost")).denial!, /changed by api/);
  web.fields = {};
  assert.equal(await web.hears(), BY_API);
  assert.match((await api.write("src/b.ts", "lost")).denial!, /changed by web/);
});

inCheckout("a new conversation has read nothing, and keeps its work", async (repo) => {
  const [web, api] = [await repo.agent("web"), await repo.agent("api")];
  await web.read("src/a.ts");
  await web.edit("src/b.ts", "mine");
  web.session = "second";
  await web.fire("SessionStart", { source: "clear" });
  await api.edit("src/a.ts", "one");
  assert.deepEqual(await web.prompt(), {});
  assert.deepEqual(await web.sh("git checkout src/b.ts"), {});
});

inCheckout("an agent that takes no context before a call hears after it", async (repo) => {
  const web = await repo.agent("web", { kind: "gemini" });
  await web.sh("cat src/a.ts");
  await repo.person("echo z > src/a.ts");
  const call = await web.begin("run_shell_command", { command: "echo mine > src/a.ts" });
  await repo.person("echo mine > src/a.ts");
  assert.deepEqual([call.told, (await call.end()).told], [undefined, BY_NOBODY]);
});

inCheckout("every watched file is looked at in turn, and all at a prompt", async (repo) => {
  const web = await repo.agent("web");
  await repo.person("mkdir m; for n in $(seq 100 499); do echo $n > m/$n; done");
  for (let tens = 10; tens < 50; tens += 5) await web.sh(`cat m/{${tens}..${tens + 4}}?`);
  await repo.person("echo z > m/100");
  const heard = [await web.hears(), await web.hears(), await web.hears()].filter(Boolean);
  assert.deepEqual(heard, ["muxbus: m/100, which you read at HH:MM, was changed"]);
  await repo.person("echo z > m/101; echo z > m/300");
  assert.equal((await web.prompt()).told, "muxbus: 2 files that you read were changed: m/300 and m/101");
  await repo.person("for f in m/*; do echo y >> $f; done");
  assert.match(await web.hears() ?? "", /^muxbus: \d+ files that you read were changed: [^\n]+ more/);
});

inCheckout("agents hear when another moves the branch, but not of a commit", async (repo) => {
  const [web, api] = [await repo.agent("web"), await repo.agent("api")];
  assert.deepEqual(await api.sh("git checkout -qb topic"), {});
  assert.equal(await web.hears(), "muxbus: api switched this worktree from main to topic");
  await api.sh("git commit -q --allow-empty -m second && git reset -q");
  assert.equal(await web.hears(), undefined);
  assert.deepEqual(await api.sh("git reset -q --soft HEAD~"), {});
  assert.match((await web.hears())!, /^muxbus: api moved the branch topic from \w{7} to \w{7} \(git reset\)$/);
  await repo.person("git switch -q main");
  for (const each of [web, api]) {
    assert.equal(await each.hears(), "muxbus: somebody switched this worktree from topic to main");
  }
  await api.sh("git switch -q topic && git switch -q main");
  assert.equal(await web.hears(), undefined);
});

inCheckout("two live agents that change one path in two worktrees each hear once", async (repo) => {
  const web = await repo.agent("web");
  await web.edit("src/a.ts", "web");
  await repo.person("git worktree add -q ../other");
  const other = repo.root.replace(/repo$/, "other");
  const api = await repo.agent("api", { cwd: other });
  assert.deepEqual(await api.edit("src/b.ts", "api"), {});
  assert.deepEqual(await api.write("src/a.ts", "api"), {
    told: `muxbus: src/a.ts is also being changed by web, in the worktree "${repo.root}"`,
  });
  assert.equal(await web.hears(), `muxbus: src/a.ts is also being changed by api, in the worktree "${other}"`);
  assert.deepEqual([await web.edit("src/a.ts", "2"), await api.edit("src/a.ts", "2")], [{}, {}]);
  await api.fire("SessionEnd");
  assert.deepEqual(await web.edit("src/b.ts", "web"), {});
});

inCheckout("a change that the other worktree has merged is no overlap", async (repo) => {
  await repo.person("git worktree add -q ../other");
  const [web, api] = [await repo.agent("web"), await repo.agent("api", { cwd: `${repo.root}/../other` })];
  await web.edit("src/a.ts", "web");
  await web.sh("git commit -qam web");
  await api.sh("git merge -q main");
  assert.deepEqual([await api.edit("src/a.ts", "api"), await web.hears()], [{}, undefined]);
});

inCheckout("a holder hears of a change to its files, though it has not read them", async (repo) => {
  const [web, api] = [await repo.agent("web"), await repo.agent("api")];
  await web.claim("src/**");
  await repo.person("echo z > src/a.ts");
  assert.equal(await web.hears(), "muxbus: src/a.ts, which you hold, was changed");
  assert.deepEqual(await web.edit("src/b.ts", "mine"), {});
  repo.put(".muxbus.toml", 'collisions = "warn"');
  assert.match((await api.sh("echo x > src/new.ts")).told!, /warning.*src\/new.ts is held by web/);
  assert.equal(await web.hears(), "muxbus: src/new.ts, which you hold, was changed by api");
});

inCheckout("a reader that runs its tests hears of what another's script changes meanwhile", async (repo) => {
  const [web, api] = [await repo.agent("web"), await repo.agent("api")];
  repo.put("fix.sh", "echo fixed >> src/a.ts");
  await web.read("src/a.ts");
  const tests = await web.begin("Bash", { command: "npm test" });
  await api.sh("bash fix.sh");
  assert.equal((await tests.end()).told, BY_NOBODY);
});

inCheckout("a command in a nested worktree is a likelier author there than one in the outer", async (repo) => {
  await repo.person("git worktree add -q trees/api");
  const [web, api] = [await repo.agent("web"), await repo.agent("api", { cwd: `${repo.root}/trees/api` })];
  repo.put("trees/api/fix.sh", "echo fixed >> src/a.ts");
  await api.read("src/a.ts");
  await web.begin("Bash", { command: "npm test" });
  assert.deepEqual(await api.sh("bash fix.sh"), {});
});

inCheckout("a file is no longer a background command's once it is written in the foreground", async (repo) => {
  const web = await repo.agent("web");
  await web.sh("echo generated > src/a.ts &\nwait");
  await web.write("src/a.ts", "mine");
  await repo.person("echo z > src/a.ts");
  assert.match(await web.hears() ?? "", /was changed$/);
});

inCheckout("a new conversation still watches its claims, and hears of no earlier move of the branch", async (repo) => {
  const web = await repo.agent("web");
  await web.claim("src/**");
  await repo.person("git switch -qc topic");
  web.session = "second";
  await web.fire("SessionStart", { source: "clear" });
  assert.deepEqual(await web.prompt(), {});
  await repo.person("echo z > src/a.ts");
  assert.equal(await web.hears(), "muxbus: src/a.ts, which you hold, was changed");
});
