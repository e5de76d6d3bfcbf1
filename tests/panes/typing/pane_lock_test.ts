import assert from "node:assert/strict";
import type { PaneRef } from "../../../src/panes/pane.ts";
import { withPaneLock } from "../../../src/panes/typing/pane_lock.ts";

const PANE: PaneRef = { host: "here", mux: "tmux", socket: "/socket", instance: "1", id: "%1" };
const TRIES = 40;

function filesOpenIn(directory: string): number {
  return [...Deno.readDirSync("/proc/self/fd")].filter(({ name }) => {
    try {
      return Deno.readLinkSync(`/proc/self/fd/${name}`).startsWith(directory);
    } catch {
      return false;
    }
  }).length;
}

// Each request for a lock occupies a thread, and a daemon that has none left cannot reach its store.
// Skipped where there is no /proc to count the requests in.
Deno.test("senders that give up on a held pane share one request", { ignore: Deno.build.os !== "linux" }, async () => {
  const directory = Deno.makeTempDirSync();
  const [held, letGo] = [Promise.withResolvers<void>(), Promise.withResolvers<void>()];
  // Under another spelling of the directory, the holder is as foreign as another process.
  const holder = withPaneLock(PANE, { directory: `${directory}/.`, waitMs: Infinity }, () => {
    held.resolve();
    return letGo.promise;
  });
  const send = (waitMs: number) => withPaneLock(PANE, { directory, waitMs }, () => Promise.resolve("typed"));
  try {
    await held.promise;
    for (let count = 0; count < TRIES; count++) assert.equal(await send(2), undefined);
    const open = filesOpenIn(directory);
    assert.ok(open > 0 && open <= 4, `${open} lock files are open`);
  } finally {
    letGo.resolve();
    await holder;
  }
  assert.equal(await send(Infinity), "typed");
  assert.equal(filesOpenIn(directory), 0);
  Deno.removeSync(directory, { recursive: true });
});
