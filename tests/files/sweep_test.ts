import assert from "node:assert/strict";
import { FileSweep } from "../../src/files/sweep.ts";
import { type Checkout, inCheckout } from "./checkout.ts";

const TABLES = ["file", "file-agent", "file-watch", "file-call", "file-inbox", "file-written"];

/** The first part of each key of the file record, by its table. */
async function stored({ store, root }: Checkout): Promise<string[]> {
  const tables = await Promise.all(TABLES.map((name) => store.read((reader) => reader.list({ name }))));
  return tables.flatMap((entries, index) =>
    entries.map(({ key }) => [TABLES[index], key.find((part) => typeof part === "string")].join(" ").replace(root, ""))
  );
}

inCheckout("the record outlives an agent only for its uncommitted work", async (repo) => {
  const sweep = new FileSweep(repo.context("daemon"));
  const [web, api] = [await repo.agent("web"), await repo.agent("api")];
  await web.read("src/a.ts");
  await web.read("src/b.ts");
  await api.edit("src/a.ts", "the fix");
  await api.sh("echo 1 > ../scratch; mkdir dist; echo 1 > dist/out");
  await web.begin("Bash", { command: "npm test" });
  const before = await stored(repo);
  await sweep.round();
  assert.deepEqual(await stored(repo), before);

  for (const each of [web, api]) await each.fire("SessionEnd");
  await sweep.round();
  assert.deepEqual(await stored(repo), ["file /src/a.ts", "file-agent api", "file-written /src/a.ts"]);
  const lead = await repo.agent("lead");
  assert.match((await lead.sh("git stash")).denial!, /changed by api \(gone\)/);

  await sweep.round();
  await repo.person("git commit -qam fix");
  await lead.fire("SessionEnd");
  await sweep.round();
  assert.deepEqual(await stored(repo), []);
  assert.equal(await sweep.round(), false);
});

inCheckout("the sweep learns of a commit that no hook saw", async (repo) => {
  const [web, api] = [await repo.agent("web"), await repo.agent("api")];
  const sweep = new FileSweep(repo.context("daemon"));
  await api.write("lib/new.ts", "work");
  await sweep.round();
  await repo.person("git add -A && git commit -qm work");
  await sweep.round();
  assert.deepEqual(await web.sh("rm -r lib"), {});
});

inCheckout("the record holds none of a file's content", async (repo) => {
  const web = await repo.agent("web");
  await web.write("new.ts", "SECRET-CONTENT");
  await web.begin("Bash", { command: "echo SECRET-CONTENT > new.ts" });
  const all = await Promise.all(TABLES.map((name) => repo.store.read((reader) => reader.list({ name }))));
  assert.match(JSON.stringify(all), /new\.ts/);
  assert.doesNotMatch(JSON.stringify(all), /SECRET/);
});
