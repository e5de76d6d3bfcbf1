import assert from "node:assert/strict";
import { readPolicy } from "../../src/agents/registry/policy.ts";
import { applyReport } from "../../src/agents/registry/records.ts";
import { dropMention, isDue, listMentions, MENTION_LIFETIME, readMentionBody } from "../../src/mentions/outbox.ts";
import type { Store } from "../../src/store/store.ts";
import * as planner from "../../src/mentions/plan.ts";
import { thisProcess } from "../../src/platform/process/caller.ts";
import { post } from "../../src/threads/post.ts";
import { withStore } from "../support/store.ts";
import { ADA } from "../threads/history.ts";

/** Registers agents that work in `shop`, and posts `body` as the first. */
async function postAmong(store: Store, env: Record<string, string>, ids: string[], body: string) {
  for (const id of ids) await store.transact((tx) => applyReport(tx, { id, cwd: "/shop" }, readPolicy(env)));
  return await post(store, { kind: "note", by: { ...ADA, name: ids[0]! }, body }, {
    caller: thisProcess(env),
    loadPlanner: () => planner,
    env,
    policy: readPolicy(env),
    destination: { id: "global" },
  });
}

Deno.test("a body is kept until its last mention goes, and a mention is due for a day", () =>
  withStore(async (store, { env, now }) => {
    await postAmong(store, env, ["ada", "bob", "cy"], "@shop");
    const [first, second] = await store.read((reader) => listMentions(reader));
    assert.deepEqual([isDue(first!, now + MENTION_LIFETIME), isDue(first!, now + MENTION_LIFETIME + 1)], [true, false]);
    const left = [];
    for (const mention of [first!, first!, second!]) {
      await store.transact((tx) => dropMention(tx, mention));
      left.push((await store.read((reader) => readMentionBody(reader, mention)))?.body);
    }
    assert.deepEqual(left, ["@shop", "@shop", undefined]);
  }));

for (const length of [4, 512]) {
  Deno.test(`more recipients than one commit holds cannot fail a post, with names of ${length} bytes`, () =>
    withStore(async (store, { env }) => {
      const ids = Array.from({ length: 211 }, (_, n) => String(n).padStart(length, "a"));
      const { plan } = await postAmong(store, env, ids, "@shop ".padEnd(32 * 1024, "x"));
      const filed = (await store.read((reader) => listMentions(reader))).length;
      assert.ok(filed > 0);
      assert.match(plan!.warnings.join(), new RegExp(`could not tell ${210 - filed} more`));
    }));
}
