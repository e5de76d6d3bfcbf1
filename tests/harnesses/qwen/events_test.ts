import assert from "node:assert/strict";
import { complete, parse } from "../../../src/harnesses/qwen/events.ts";
import { withFiles } from "../../support/files.ts";

Deno.test("a subagent's result counts as read though it reaches the transcript after the stop", () =>
  withFiles({ log: "" }, async (dir) => {
    const background_tasks = [{ id: "a", status: "completed" }, { id: "b", status: "running" }];
    const stop = parse({ hook_event_name: "Stop", transcript_path: `${dir}/log`, background_tasks })!;
    const completing = complete(stop, { env: {}, commandLine: () => ["node", "qwen"] });
    Deno.writeTextFileSync(`${dir}/log`, '{"text":"<task-id>a</task-id>"}\n');
    assert.deepEqual((await completing).subagents, { running: ["b"], ended: ["a"], read: ["a"] });
  }));
