import { openStore, type Store, type StoreOptions } from "../../src/store/store.ts";
import { withFiles } from "./files.ts";

/** What surrounds a test's store. */
export interface World {
  /** The store's clock, in epoch milliseconds. It moves only when the test sets it or calls `advance`. */
  now: number;
  /** Moves the clock on. */
  advance(ms: number): void;
  /** An environment that names the store. A test may change it. */
  env: Record<string, string>;
  /** The state directory, which the first access creates. */
  dir: string;
  /** Another handle on the same store and clock, as a second process would have. It is closed with the first. */
  open(options?: StoreOptions): Store;
}

/** Runs `body` on a real, empty store in a temporary directory, and then removes it. */
export function withStore<T>(body: (store: Store, world: World) => T | Promise<T>): Promise<T> {
  return withFiles({}, async (home) => {
    const stores: Store[] = [];
    const dir = `${home}/state`;
    const world: World = {
      now: Date.UTC(2026, 0, 15, 12),
      advance: (ms) => void (world.now += ms),
      env: { HOME: home, MUXBUS_HOME: dir },
      dir,
      open(options) {
        stores.push(openStore(world.env, { clock: () => world.now, ...options }));
        return stores.at(-1)!;
      },
    };
    try {
      return await body(world.open(), world);
    } finally {
      for (const store of stores) store.close();
    }
  });
}
