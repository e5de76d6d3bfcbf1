import assert from "node:assert/strict";
import { correctionFor } from "../../../src/agents/screen_check/corrections.ts";
import { inProcess } from "../../hook/rig.ts";
import { withFiles } from "../../support/files.ts";
import { withStore } from "../../support/store.ts";

// Plays a turn whose two subagents end one after the other. Returns the record after each stop.
function play(transcript: string) {
  return withFiles({ transcript }, (dir) =>
    withStore(async (store, world) => {
      const ada = inProcess(store, world, "qwen");
      await ada.fire("UserPromptSubmit", { prompt: "hand it over" });
      const records = [];
      for (const [a, b] of [["running", "running"], ["completed", "running"], ["completed", "completed"]]) {
        const background_tasks = [{ id: "a", status: a }, { id: "b", status: b }];
        await ada.fire("Stop", { transcript_path: `${dir}/transcript`, background_tasks });
        records.push(await ada.record());
      }
      return records;
    }));
}

Deno.test("the agent is done at the stop whose transcript has the last result", async () => {
  const records = await play("<task-id>a</task-id>\n<task-id>b</task-id>\n");
  assert.deepEqual(records.map(({ state }) => state), ["working", "working", "done"]);
});

Deno.test("a transcript that lags leaves the count right, and the screen ends the wait", async () => {
  const records = await play("");
  assert.deepEqual(
    records.map((record) => [record.message, correctionFor(record, { draft: "" })?.state]),
    [["waiting for 2 subagents", undefined], ["waiting for 1 subagent", undefined], ["waiting for 1 subagent", "done"]],
  );
});
