import type { Group } from "../definition.ts";

/** `muxbus thread …`: the record of what changed, and the leases. */
export const THREAD_COMMANDS: Group = {
  brief: "Record what changed, and take turns on resources",
  examples: [
    "muxbus thread post 'the API now wants a version header'",
    "muxbus thread log --since 2h",
    "muxbus thread with browser --ttl 10m -- ./signup.sh",
  ],
  routes: {
    post: () => import("./post.ts"),
    event: () => import("./event.ts"),
    log: () => import("./log.ts"),
    claim: () => import("./claim.ts"),
    release: () => import("./release.ts"),
    with: () => import("./with.ts"),
    status: () => import("./status.ts"),
    check: () => import("./check.ts"),
    break: () => import("./break.ts"),
    ask: () => import("./ask.ts"),
    asks: () => import("./asks.ts"),
    answer: () => import("./answer.ts"),
    list: () => import("./list.ts"),
    new: () => import("./new.ts"),
    close: () => import("./close.ts"),
    reopen: () => import("./reopen.ts"),
    rm: () => import("./rm.ts"),
    prune: () => import("./prune.ts"),
    whoami: () => import("./whoami.ts"),
    register: () => import("./register.ts"),
    outbox: () => import("./outbox.ts"),
  },
  aliases: { note: "post" },
};
