import assert from "node:assert/strict";
import { applyReport, listAgents, removeAgent } from "../../../src/agents/registry/records.ts";
import { openRegistry } from "../../../src/agents/registry/registry.ts";
import { ScreenCheck } from "../../../src/agents/screen_check/screen_check.ts";
import { blankMemory } from "../../../src/agents/registry/session_memory.ts";
import { onTmux } from "../../panes/rig.ts";
import { until } from "../../support/e2e.ts";
import { withStore } from "../../support/store.ts";

onTmux(
  "a correction from the screen does not bring back an agent that was removed meanwhile",
  (rig) =>
    withStore(async (store) => {
      const registry = openRegistry(store, rig.env);
      const { policy } = registry;
      const place = rig.ref((await rig.agent()).pane);
      const transact = store.transact.bind(store);
      const report = { id: "ada", agent: "claude", state: "working", memory: blankMemory(), place };
      const agent = await transact((tx) => applyReport(tx, report, policy));
      const now = store.now() + 60_000;
      let corrected = false;
      Object.assign(store, {
        now: () => now,
        async transact(work: Parameters<typeof transact>[0]) {
          await transact((tx) => removeAgent(tx, agent));
          corrected = true;
          return await transact(work);
        },
      });
      const check = new ScreenCheck(registry);
      await until(() => check.round().then(() => corrected), "a correction");
      assert.deepEqual(await store.read((reader) => listAgents(reader, policy)), []);
    }),
);
