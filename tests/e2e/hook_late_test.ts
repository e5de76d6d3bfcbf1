import assert from "node:assert/strict";
import { applyReport } from "../../src/agents/registry/records.ts";
import { openRegistry } from "../../src/agents/registry/registry.ts";
import { noticeCrashes } from "../../src/agents/status/notice_crashes.ts";
import { processRef } from "../../src/platform/process/processes.ts";
import { e2e } from "../support/e2e.ts";
import { withStore } from "../support/store.ts";
import { inProcess } from "../hook/rig.ts";

e2e("a prompt's hook that outlives its program does not hide the crash", async (bus) => {
  const tmux = await bus.tmux();
  await withStore(async (store, world) => {
    Object.assign(world.env, { PATH: Deno.env.get("PATH") }, await tmux.envOf(tmux.pane));
    const ada = inProcess(store, world);
    const registry = openRegistry(store, ada.env);
    await ada.fire("SessionStart");
    const { place, memory } = await ada.record();
    const process = { ...processRef(Deno.pid, ada.env)!, started: "0" };
    const report = { id: "ada", place, process, memory: { ...memory!, host: undefined } };
    await store.transact((tx) => applyReport(tx, report, registry.policy));
    await ada.fire("UserPromptSubmit", { prompt: "go" });
    await noticeCrashes(registry, [await ada.record()]);
    assert.equal((await ada.record()).failure?.kind, "crash");
  });
});
