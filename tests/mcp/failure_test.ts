import assert from "node:assert/strict";
import { applyReport } from "../../src/agents/registry/records.ts";
import { describeFailure } from "../../src/mcp/failure.ts";
import { TOOLS } from "../../src/mcp/tools.ts";
import { claimLeases } from "../../src/ops/leases/claim.ts";
import { releaseLeases } from "../../src/ops/leases/release.ts";
import { BusError } from "../../src/platform/errors.ts";
import { closeThread, createThread } from "../../src/threads/lifecycle.ts";
import { withStore } from "../support/store.ts";
import { until } from "../support/until.ts";
import { contextOf, sessionOf } from "./rig.ts";

const OF_THE_COMMAND_LINE = /--\w|muxbus \w|`|stdin/;

Deno.test("no failure or note of a tool names a flag or a command", () =>
  withStore(async (store, world) => {
    const context = contextOf(store, world);
    const { call } = sessionOf(context);
    await call("news");
    await claimLeases(context, { as: "bob", resources: ["db"], ttl: 60_000 });
    await claimLeases(contextOf(store, world, { MUXBUS_PID: "7" }), { as: "editor", resources: ["gpu"], ttl: 60_000 });
    await store.transact(async (tx) => {
      for (const id of ["old", "other"]) await createThread(tx, id, "");
      for (const id of ["a", "a,b"]) await applyReport(tx, { id, state: "idle" }, context.policy);
    });
    await store.transact((tx) => closeThread(tx, "old", []));
    const [, seq] = /#(\d+)/.exec(await call("post", { text: "x" }))!;
    await call("retract", { target: seq });
    await call("post", { text: "x", key: "port" });
    const many = Array.from({ length: 32 }, (_, index) => `r${index}`);
    for (
      const [tool, args, expected] of [
        ["claim", { resources: ["db"] }, /^failed \(held\).*; claim with wait to queue/],
        ["claim", { resources: ["db"], wait: "1ms" }, /^failed \(wait_expired\).*; claim again[^\n]*$/],
        ["claim", { resources: ["a"], ttl: "-1s" }, /^failed \(bad_ttl\): "ttl is negative"; give one like/],
        ["claim", { resources: ["a"], why: "x".repeat(40_000) }, /^failed \(too_large\): "why is over/],
        ["claim", { resources: many, why: "x".repeat(20_000) }, /^failed \(too_large\): "why, counted/],
        ["release", { resources: ["gpu"] }, /^failed \(not_held\).*; only the/],
        ["post", { text: " " }, /^failed \(empty_message\)/],
        ["ask", { text: "" }, /^failed \(empty_message\)/],
        ["post", { text: "x", ttl: "1h" }, /^failed \(usage\): "ttl needs key"; only a fact/],
        ["post", { text: "x", key: "k", ttl: "0" }, /^failed \(bad_ttl\): "ttl must be/],
        ["post", { text: "x", thread: "nowhere" }, /^failed \(unknown_thread\)/],
        ["post", { text: "x", thread: "othr" }, /^failed \(unknown_thread\).*; did you mean other\?/],
        ["post", { text: "x", thread: "old" }, /^failed \(thread_closed\)/],
        ["post", { text: "x", key: "port", thread: "other" }, /note: "fact port #\d+ still stands in global/],
        ["retract", { target: "999" }, /^failed \(unknown_event\)/],
        ["retract", { target: "nothing" }, /^failed \(unknown_fact\)/],
        ["retract", { target: seq }, /^failed \(already_ended\)/],
        ["retract", { target: "port", why: "x".repeat(40_000) }, /^failed \(too_large\): "why is over/],
        ["wait", { ids: [" , "] }, /^failed \(invalid_params\): "ids /],
        ["wait", { ids: ["a,b"] }, /note: .*has a comma/],
        ["who", {}, /^failed \(no_repository\).*; name the files in paths/],
        ["news", { recent: 1 }, /note: "\d+ earlier messages left out"/],
        ["news", { recent: 1000 }, /No news\.$/],
      ] as const
    ) {
      const text = await call(tool, args);
      assert.match(text, expected);
      assert.doesNotMatch(text, OF_THE_COMMAND_LINE);
    }
  }));

Deno.test("a refusal keeps the way out of a deadlock, and a claim that has waited does not say that it waits", () =>
  withStore(async (store, world) => {
    const context = contextOf(store, world);
    const { call } = sessionOf(context);
    const isQueued = async () => /1 waiting/.test(await call("agents"));
    await call("claim", { resources: ["db"] });
    await claimLeases(context, { as: "bob", resources: ["gpu"] });
    const bobs = claimLeases(context, { as: "bob", resources: ["db"], wait: 50_000 });
    await until(isQueued, "bob to queue");
    assert.match(await call("claim", { resources: ["gpu"] }), /; waiting would be a deadlock .* release db first/);
    await call("release", { resources: ["db"] });
    await bobs;
    const granted = call("claim", { resources: ["gpu"], wait: "50s" });
    await until(isQueued, "the session to queue");
    await releaseLeases(context, { as: "bob", resources: ["gpu"] });
    assert.match(await granted, /^claimed gpu [^\n]*$/);
  }));

Deno.test("what only a person can do is passed on as that, and others' words are not rewritten", () => {
  const said = (error: BusError) => describeFailure(error, TOOLS.claim!);
  const gone = new BusError("held", "--why is held", {
    hint: "run muxbus thread break",
    details: { holder_gone: true },
  });
  assert.match(said(gone), /^failed \(held\): "--why is held"; nobody is left to release it, so ask a person/);
  assert.equal(
    said(new BusError("store_busy", "locked", { hint: "resume it with `kill -CONT 7`" })),
    'failed (store_busy): "locked"; tell the user: resume it with `kill -CONT 7`',
  );
});
