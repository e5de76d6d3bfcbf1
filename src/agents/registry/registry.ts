import type { Env } from "../../platform/env.ts";
import type { Store } from "../../store/store.ts";
import { Feed } from "../waits/feed.ts";
import { type Policy, readPolicy } from "./policy.ts";
import { ReportQueue } from "./report_queue.ts";

/** What one process shares among all its calls to the registry. */
export interface Registry {
  store: Store;
  env: Env;
  policy: Policy;
  feed: Feed;
  reports: ReportQueue;
}

/** The registry of a store. */
export function openRegistry(store: Store, env: Env): Registry {
  const policy = readPolicy(env);
  return { store, env, policy, feed: new Feed(store), reports: new ReportQueue(store, policy) };
}
