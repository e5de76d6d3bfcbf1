import { callMethod } from "../../src/agents/api/methods.ts";
import { applyReport } from "../../src/agents/registry/records.ts";
import { openRegistry, type Registry } from "../../src/agents/registry/registry.ts";
import type { Store } from "../../src/store/store.ts";
import { withStore, type World } from "../support/store.ts";

/** Registers a test on the registry of a real store. */
export function registryTest(
  name: string,
  body: (registry: Registry, world: World) => Promise<void>,
  settings: Record<string, string> = {},
): void {
  Deno.test(name, () => withStore((store, world) => body(openRegistry(store, { ...world.env, ...settings }), world)));
}

/** Reports a state. */
export function report(registry: Registry, id: string, state: string, fields: Record<string, unknown> = {}) {
  return callMethod(registry, "agent.report", { id, state, ...fields });
}

/** The same store, with each read wrapped by `around`. */
export function aroundReads(store: Store, around: (read: () => Promise<unknown>) => Promise<unknown>): Store {
  return new Proxy(store, {
    get(target, name: keyof Store) {
      if (name === "read") return (work: () => unknown) => around(() => target.read(work));
      const member = target[name];
      return typeof member === "function" ? member.bind(target) : member;
    },
  });
}

/** Starts a wait, and resolves once it has taken its first look at the store. */
export async function beginWait(registry: Registry, params: Record<string, unknown>, signal?: AbortSignal) {
  const looked = Promise.withResolvers<void>();
  const store = aroundReads(registry.store, (read) => read().finally(looked.resolve));
  const result = callMethod({ ...registry, store }, "wait", { timeout_ms: 30_000, ...params }, signal);
  await Promise.race([looked.promise, result]);
  return { result };
}

/** A registry that can be kept from reading, like one in a suspended process. */
export function suspendable(world: World) {
  let awake: Promise<void> = Promise.resolve();
  const store = aroundReads(world.open(), (read) => awake.then(read));
  return {
    registry: openRegistry(store, world.env),
    suspend(): () => void {
      const { promise, resolve } = Promise.withResolvers<void>();
      awake = promise;
      return resolve;
    },
  };
}

/** Journals `count` changes of an agent that nobody waits for. */
export async function makeNoise({ store, policy }: Registry, count: number): Promise<void> {
  for (let left = count; left > 0; left -= 400) {
    await store.transact(async (tx) => {
      for (let i = Math.min(left, 400); i > 0; i--) await applyReport(tx, { id: "noise", state: "working" }, policy);
    });
  }
}
