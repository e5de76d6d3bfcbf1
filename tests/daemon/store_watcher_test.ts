import assert from "node:assert/strict";
import { openRegistry } from "../../src/agents/registry/registry.ts";
import { doChores } from "../../src/daemon/chores.ts";
import { StoreWatcher } from "../../src/daemon/store_watcher.ts";
import { hasCode } from "../../src/platform/errors.ts";
import type { Store } from "../../src/store/store.ts";
import { withStore } from "../support/store.ts";
import { until } from "../support/until.ts";

/** Runs `body` beside a pulse. `looks` lets that many looks pass. */
async function withPulse(
  store: Store,
  body: (pulse: StoreWatcher, looks: (count: number) => Promise<unknown>, stop: AbortController) => Promise<void>,
) {
  const [pulse, stop] = [new StoreWatcher(), new AbortController()];
  let looked = 0;
  const counted = {
    listen: store.listen.bind(store),
    read: (work: never) => store.read(work).finally(() => looked++),
  };
  const running = pulse.run(counted as Store, stop.signal);
  const looks = (count: number, goal = looked + count) => until(() => looked >= goal, `${count} looks`);
  try {
    await looks(1);
    await body(pulse, looks, stop);
  } finally {
    stop.abort();
    await running;
  }
  assert.ok(pulse.change.aborted);
}

Deno.test("the pulse tells of a commit that rings no doorbell, and of nothing else", () =>
  withStore((store, world) =>
    withPulse(store, async ({ change }, looks) => {
      await looks(1);
      assert.equal(change.aborted, false);
      await world.open().transact((tx) => tx.next("n"));
      await until(() => change.aborted, "the change");
    })
  ));

Deno.test("the pulse keeps the failure of a store that was removed", () =>
  withStore((store, world) =>
    withPulse(store, async (pulse) => {
      await Deno.remove(world.dir, { recursive: true });
      await until(() => hasCode(pulse.failure, "store_removed"), "the failure");
    })
  ));

Deno.test("on a still bus the chores read nothing, and a commit sets them going again", () =>
  withStore((store, world) =>
    withPulse(world.open(), async (pulse, looks, stop) => {
      const logged: string[] = [];
      const registry = openRegistry(store, { ...world.env, MUXBUS_NOTIFY: "true" });
      const chores = doChores(registry, pulse, (line) => void logged.push(line), stop.signal);
      const resting = await until(
        async () => {
          const before = store.keysRead;
          // Longer than the pause of any chore that runs often.
          await looks(5);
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
