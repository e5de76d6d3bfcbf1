import assert from "node:assert/strict";
import { openRegistry } from "../../../src/agents/registry/registry.ts";
import { doChores } from "../../../src/daemon/chores/chores.ts";
import { StoreWatcher } from "../../../src/daemon/chores/store_watcher.ts";
import { hasCode } from "../../../src/platform/errors.ts";
import type { Store } from "../../../src/store/store.ts";
import { withStore } from "../../support/store.ts";
import { until } from "../../support/until.ts";

/** Runs `body` beside a watcher. `polls` lets that many polls pass. */
async function withWatcher(
  store: Store,
  body: (watcher: StoreWatcher, polls: (count: number) => Promise<unknown>, stop: AbortController) => Promise<void>,
) {
  const [watcher, stop] = [new StoreWatcher(), new AbortController()];
  let looked = 0;
  const counted = {
    listen: store.listen.bind(store),
    read: (work: never) => store.read(work).finally(() => looked++),
  };
  const running = watcher.run(counted as Store, stop.signal);
  const polls = (count: number, goal = looked + count) => until(() => looked >= goal, `${count} polls`);
  try {
    await polls(1);
    await body(watcher, polls, stop);
  } finally {
    stop.abort();
    await running;
  }
  assert.ok(watcher.change.aborted);
}

Deno.test("the watcher tells of a commit that rings no doorbell, and of nothing else", () =>
  withStore((store, world) =>
    withWatcher(store, async ({ change }, polls) => {
      await polls(1);
      assert.equal(change.aborted, false);
      await world.open().transact((tx) => tx.next("n"));
      await until(() => change.aborted, "the change");
    })
  ));

Deno.test("the watcher keeps the failure of a store that was removed", () =>
  withStore((store, world) =>
    withWatcher(store, async (watcher) => {
      await Deno.remove(world.dir, { recursive: true });
      await until(() => hasCode(watcher.failure, "store_removed"), "the failure");
    })
  ));

Deno.test("on a still bus the chores read nothing, and a commit sets them going again", () =>
  withStore((store, world) =>
    withWatcher(world.open(), async (watcher, polls, stop) => {
      const logged: string[] = [];
      const registry = openRegistry(store, { ...world.env, MUXBUS_NOTIFY: "true" });
      const chores = doChores(registry, watcher, (line) => void logged.push(line), stop.signal);
      const resting = await until(
        async () => {
          const before = store.keysRead;
          // Longer than the pause of any chore that runs often.
          await polls(5);
          return store.keysRead === before && before;
        },
        "the chores to rest",
        { deadlineMs: 60_000 },
      );
      await world.open().transact((tx) => tx.next("n"));
      await until(() => store.keysRead > resting, "a chore to run");
      stop.abort();
      await chores;
      assert.deepEqual(logged, []);
    })
  ));
