import { threadJson } from "../../ops/threads/json.ts";
import { listThreads } from "../../ops/threads/list.ts";
import { formatDateTime } from "../../platform/local_time.ts";
import { messageCount } from "../../threads/thread.ts";
import { defineCommand } from "../definition.ts";
import { JSON_FLAG, switchFlag } from "../flags.ts";
import { formatTable } from "../table.ts";

const HEADER = ["THREAD", "SPACE", "MESSAGES", "LAST", "ABOUT"];

export default defineCommand({
  brief: "List the threads with their size and last activity",
  examples: ["muxbus thread list"],
  flags: { closed: switchFlag("List the closed threads instead"), json: JSON_FLAG },
  async run(cli, { closed, json }): Promise<void> {
    const threads = await listThreads(cli.context, { closed, workspaces: !json });
    if (json) return cli.json(threads.map(threadJson));
    const rows = threads.map((thread) => [
      thread.id,
      thread.workspaceNow === "gone" ? "(gone)" : thread.workspaceNow?.label ?? "-",
      String(messageCount(thread)),
      thread.lastAt ? formatDateTime(thread.lastAt) : "never",
      thread.about,
    ]);
    cli.print(rows.length > 0 ? await formatTable(cli.paint, HEADER, rows) : "no thread is closed");
  },
});
