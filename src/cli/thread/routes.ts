import type { Group } from "../definition.ts";
// Agents run these all the time, so they are in the bundle's first file. Each makes every command start a little later.
import claim from "./claim.ts";
import event from "./event.ts";
import log from "./log.ts";
import post from "./post.ts";
import release from "./release.ts";
import status from "./status.ts";

/** `muxbus thread …`: the record of what changed, and the leases. */
export const THREAD_COMMANDS: Group = {
  brief: "Record what changed, and take turns on resources",
  examples: [
    "muxbus thread post 'the API now wants a version header'",
    "muxbus thread log --since 2h",
    "muxbus thread with browser --ttl 10m -- ./signup.sh",
  ],
  routes: {
    post: () => Promise.resolve({ default: post }),
    event: () => Promise.resolve({ default: event }),
    log: () => Promise.resolve({ default: log }),
    claim: () => Promise.resolve({ default: claim }),
    release: () => Promise.resolve({ default: release }),
    with: () => import("./with.ts"),
    status: () => Promise.resolve({ default: status }),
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
