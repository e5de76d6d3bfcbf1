import assert from "node:assert/strict";
import { applyReport } from "../../src/agents/registry/records.ts";
import { RUNNING_CALLS } from "../../src/files/record/calls.ts";
import { type Checkout, inCheckout, type Member } from "./checkout.ts";

/** Every order of two lists that keeps the order within each. */
function interleavings<T>(a: T[], b: T[]): T[][] {
  if (a.length === 0 || b.length === 0) return [[...a, ...b]];
  return [
    ...interleavings(a.slice(1), b).map((rest) => [a[0]!, ...rest]),
    ...interleavings(a, b.slice(1)).map((rest) => [b[0]!, ...rest]),
  ];
}

/** The three moments of a call that puts the agent's name into a file. */
function moments(repo: Checkout, member: Member, tool: string, file: string): (() => Promise<unknown>)[] {
  let call: Awaited<ReturnType<Member["begin"]>>;
  return [
    async () => call = await member.begin(tool, { file_path: `${repo.root}/${file}` }),
    async () => call.denial || await repo.person(`echo ${member.name} ${tool === "Edit" ? ">>" : ">"} ${file}`),
    async () => call.denial || await call.end(),
  ];
}

for (const tool of ["Edit", "Write"]) {
  inCheckout(
    `however a call of ${tool} overlaps another's edit, neither can then lose the other's line`,
    async (repo) => {
      const orders = interleavings([0, 1, 2], [3, 4, 5]);
      for (const order of orders) repo.put(order.join(""), "first\n");
      await repo.person("git add -A && git commit -qm files");
      const [web, api] = [await repo.agent("web"), await repo.agent("api")];
      for (const order of orders) {
        const file = order.join("");
        for (const member of [web, api]) await member.read(file);
        const steps = [...moments(repo, web, tool, file), ...moments(repo, api, "Edit", file)];
        for (const index of order) await steps[index]!();
        for (const [member, other] of [[web, api], [api, web]] as const) {
          if (!repo.text(file).includes(other.name)) continue;
          assert.ok((await member.write(file, "lost")).denial, `${member.name}'s write after ${file}`);
          assert.ok((await member.sh(`git restore ${file}`)).denial, `${member.name}'s restore after ${file}`);
          await member.read(file);
          assert.deepEqual(await member.write(file, repo.text(file)), {}, `${member.name}'s new read after ${file}`);
        }
      }
    },
  );
}

for (const isResumed of [false, true]) {
  inCheckout(
    `an edit stays its agent's if that dies before the hook after it${isResumed ? ", and is resumed" : ""}`,
    async (repo) => {
      const [web, api] = [await repo.agent("web"), await repo.agent("api")];
      await web.read("src/a.ts");
      const [begin, edit] = moments(repo, api, "Edit", "src/a.ts");
      await begin!();
      await edit!();
      await repo.store.transact((tx) => applyReport(tx, { id: "api", state: "ended" }, repo.context("api").policy));
      if (isResumed) await api.fire("SessionStart", { source: "resume" });
      assert.match((await web.write("src/a.ts", "lost")).denial ?? "", /while api ran a command/);
    },
  );
}

inCheckout("a person's change well after an edit that was cut short is nobody's", async (repo) => {
  const [web, api] = [await repo.agent("web"), await repo.agent("api")];
  await web.read("src/a.ts");
  await api.begin("Edit", { file_path: `${repo.root}/src/a.ts` });
  await api.stop();
  await repo.store.transact(async (tx) => {
    for (const { key, value } of await tx.list(RUNNING_CALLS)) {
      tx.set(RUNNING_CALLS, key, { ...value, from: value.from - 60_000 });
    }
  });
  await repo.person("echo z > src/a.ts");
  assert.equal((await web.write("src/a.ts", "fine")).denial, undefined);
});
