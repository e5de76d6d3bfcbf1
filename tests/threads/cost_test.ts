import assert from "node:assert/strict";
import { parseFlags, sortArguments } from "../../src/cli/arguments.ts";
import { Cli } from "../../src/cli/cli.ts";
import type { Loader } from "../../src/cli/definition.ts";
import { ALL_COMMANDS } from "../../src/cli/commands.ts";
import { DAY, HOUR } from "../../src/platform/duration.ts";
import type { Store } from "../../src/store/store.ts";
import { KINDS } from "../../src/threads/message.ts";
import { withStore, type World } from "../support/store.ts";
import { fill } from "./history.ts";

const MEASURED = [
  "status",
  "post hello",
  "claim probe --ttl 1m",
  "log",
  "log --all --since 7d",
  "log --kind note",
  "list",
];

/** Runs a real `thread` command on the test's store, and returns how many keys it read. */
async function keysReadBy(line: string, store: Store, { env }: World): Promise<number> {
  const [name, ...args] = line.split(" ");
  const command = (await (ALL_COMMANDS.routes.thread.routes[name!] as Loader)()).default;
  const cli = new Cli("muxbus", { ...env, MUXBUS_ID: "ada" });
  Object.defineProperty(cli, "store", { value: store });
  cli.print = cli.notice = () => {};
  const { flags, words } = sortArguments(args, command);
  const before = store.keysRead;
  await command.run(cli, parseFlags(command, flags), words, []);
  return store.keysRead - before;
}

/** The cost of each measured command after a history whose length is in proportion to `size`. */
function costsAfter(size: number): Promise<Record<string, number>> {
  return withStore(async (store, world) => {
    const run = (line: string) => keysReadBy(line, store, world);
    for (const pause of [30 * DAY, HOUR]) {
      for (const kind of KINDS) await fill(store, "global", 60 * size, kind);
      world.advance(pause);
    }
    // Enough to fill a window, so that both histories end alike. That includes how far off the next sweep of lapsed holds is.
    for (let n = 0; n < (size === 1 ? 54 : 102); n++) {
      await run(`claim released-${n}`);
      await run(`release released-${n}`);
      await run(`claim lapsed-${n} --ttl 1s`);
      world.advance(2000);
    }
    const costs: Record<string, number> = {};
    for (const line of MEASURED) costs[line] = await run(line);
    return costs;
  });
}

Deno.test("post, claim, status, log and list read no more keys after ten times the history", async () => {
  const short = await costsAfter(1);
  assert.deepEqual(await costsAfter(10), short);
  for (const [line, keys] of Object.entries(short)) {
    assert.ok(keys > 0 && keys <= (line.startsWith("log") ? 300 : 15), `${line} read ${keys} keys`);
  }
});
