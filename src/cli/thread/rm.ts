import { readHolds } from "../../leases/lease_store.ts";
import { counted } from "../../platform/text.ts";
import { removeThread } from "../../threads/lifecycle.ts";
import { sweepTrash } from "../../threads/trash.ts";
import { startDaemon } from "../daemon_access.ts";
import { defineCommand } from "../definition.ts";
import { JSON_FLAG, switchFlag } from "../flags.ts";

// A longer thread is left to the daemon.
const SWEEP_BATCHES = 4;

export default defineCommand({
  brief: "Delete a thread",
  details: "A thread in which a live lease was claimed is never deleted, and neither is global.",
  examples: ["muxbus thread rm billing --force"],
  flags: { force: switchFlag("Delete it even if it holds messages"), json: JSON_FLAG },
  words: { name: "ID", brief: "The thread", min: 1, max: 1, complete: "thread" },
  async run(cli, { force, json }, [id = ""]): Promise<void> {
    const count = await cli.store.transact(async (tx) =>
      await removeThread(tx, id, { force, leases: await readHolds(tx, cli.env) })
    );
    if (!await sweepTrash(cli.store, SWEEP_BATCHES).catch(() => false)) await startDaemon(cli);
    if (json) cli.json({ ID: id, Messages: count });
    else cli.print(`removed thread ${id} and the ${counted(count, "message")} in it`);
  },
});
