import { openRegistry } from "../../src/agents/registry/registry.ts";
import type { Context } from "../../src/ops/context.ts";
import type { Caller } from "../../src/platform/process/caller.ts";
import type { Store } from "../../src/store/store.ts";
import type { World } from "../support/store.ts";

/** A context whose caller is not this process: it has no variables, directory or pid but those that `known` gives. */
export function contextFor(store: Store, world: World, known: Partial<Caller> = {}): Context & { warnings: string[] } {
  const warnings: string[] = [];
  const unknown = { env: {}, cwd: undefined, pid: undefined, processes: () => [] };
  return {
    ...openRegistry(store, world.env),
    caller: Object.setPrototypeOf(known, { ...unknown, signal: new AbortController().signal }),
    socket: { path: `${world.env.HOME}/bus.sock`, named: false },
    warn: (text) => void warnings.push(text),
    warnings,
  };
}
