import { snapshots } from "../../panes/snapshots.ts";
import { judgeWorkspace } from "../../panes/workspace.ts";
import type { Env } from "../../platform/env.ts";
import { formatDateTime } from "../../platform/local_time.ts";
import { closedThreads, openThreads } from "../../threads/catalog.ts";
import { messageCount, type Thread } from "../../threads/thread.ts";
import { defineCommand } from "../definition.ts";
import { JSON_FLAG, switchFlag } from "../flags.ts";
import { formatTable } from "../table.ts";
import { threadJson } from "./json.ts";

const HEADER = ["THREAD", "SPACE", "MESSAGES", "LAST", "ABOUT"];

export default defineCommand({
  brief: "List the threads with their size and last activity",
  examples: ["muxbus thread list"],
  flags: { closed: switchFlag("List the closed threads instead"), json: JSON_FLAG },
  async run(cli, flags): Promise<void> {
    const threads = await cli.store.read(flags.closed ? closedThreads : openThreads);
    if (flags.json) return cli.json(threads.map(threadJson));
    const spaces = await spacesOf(threads, cli.env);
    const rows = threads.map((thread, index) => [
      thread.id,
      spaces[index]!,
      String(messageCount(thread)),
      thread.lastAt ? formatDateTime(thread.lastAt) : "never",
      thread.about,
    ]);
    cli.print(rows.length > 0 ? await formatTable(cli.paint, HEADER, rows) : "no thread is closed");
  },
});

/** Each thread's workspace by its present label, which may have drifted from the thread's id. */
async function spacesOf(threads: Thread[], env: Env): Promise<string[]> {
  const workspaces = threads.flatMap((thread) => thread.workspace ?? []);
  if (workspaces.length === 0) return threads.map(() => "-");
  const seen = await snapshots(workspaces, env);
  return threads.map(({ workspace, closedAt }) => {
    if (!workspace) return "-";
    const info = judgeWorkspace(workspace, seen.server(workspace));
    if (typeof info !== "string") return info.label || workspace.id;
    return info === "gone" || closedAt !== undefined ? "(gone)" : workspace.id;
  });
}
