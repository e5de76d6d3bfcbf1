import { attemptClaim } from "../../src/leases/acquire.ts";
import type { Claim } from "../../src/leases/grant.ts";
import { HOLDS } from "../../src/leases/hold_index.ts";
import type { Hold } from "../../src/leases/lease.ts";
import type { Env } from "../../src/platform/env.ts";
import { LocalBackend } from "../../src/store/local_backend.ts";
import type { Store } from "../../src/store/store.ts";

const DISK_CALLS = ["realPathSync", "lstatSync", "readLinkSync", "readTextFileSync", "openSync"] as const;

export function claimOf(name: string, resources: string[], more: Partial<Claim> = {}): Claim {
  const holder = { name, job: "", run: "", pid: "7" };
  return { holder, resources, slots: 1, wraps: false, inside: [], why: "", destination: { id: "global" }, ...more };
}

/** Claims `count` files in `directory`. */
export async function claimMany(store: Store, env: Env, directory: string, count: number, more: Partial<Claim> = {}) {
  const all = Array.from({ length: count }, (_, index) => `path:${directory}/${index}.ts`);
  while (all.length > 0) await attemptClaim(store, claimOf("many", all.splice(0, 32), more), { env, queue: false });
}

/** Stores a hold as a release without the index does. */
export function holdAsBefore(store: Store, name: string, resource: string, more: Partial<Hold> = {}): Promise<Hold> {
  return store.transact((tx) => {
    const terms = { why: "", thread: "global", slots: 1, slot: 1, since: tx.now, claimedAt: tx.now, ttl: 0, ...more };
    const hold = { ...terms, id: tx.next("hold"), token: tx.next("seq"), resource, holder: claimOf(name, []).holder };
    tx.set(HOLDS, [hold.id], hold);
    return hold;
  });
}

/** What `work` does: its calls on files under `root`, those among them under the writers' lock, and the bells it rings. */
export async function observed(root: string, work: () => Promise<unknown>) {
  const seen = { disk: 0, locked: [] as string[], bells: new Set<string>() };
  const { takeTurn, ring } = LocalBackend.prototype;
  const originals = Object.fromEntries(DISK_CALLS.map((name) => [name, Deno[name]]));
  let isLocked = false;
  LocalBackend.prototype.takeTurn = async function (...args) {
    const endTurn = await takeTurn.apply(this, args);
    isLocked = true;
    return endTurn && (() => (isLocked = false, endTurn()));
  };
  LocalBackend.prototype.ring = function (topic) {
    seen.bells.add(topic);
    ring.call(this, topic);
  };
  for (const name of DISK_CALLS) {
    Object.assign(Deno, {
      [name](path: string, ...rest: unknown[]) {
        if (String(path).startsWith(root)) seen.disk++;
        if (String(path).startsWith(root) && isLocked) seen.locked.push(`${name} ${path}`);
        return Reflect.apply(originals[name]!, Deno, [path, ...rest]);
      },
    });
  }
  try {
    await work();
    return seen;
  } finally {
    Object.assign(Deno, originals);
    Object.assign(LocalBackend.prototype, { takeTurn, ring });
  }
}
