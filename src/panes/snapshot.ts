import type { Env } from "../platform/env.ts";
import { hostName } from "../platform/host.ts";
import type { SnapshotResult } from "./multiplexer.ts";
import type { ServerRef } from "./pane.ts";
import { tmuxSnapshot } from "./tmux/snapshot.ts";

/** Asks a server for all it holds. Each post, claim and log in a pane does so, and in tmux that loads no driver. */
export async function serverSnapshot(
  { host, mux, socket }: ServerRef,
  env: Env,
  { inherited, timeoutMs }: { inherited: string[]; timeoutMs?: number },
): Promise<SnapshotResult> {
  const server = { host, mux, socket };
  if (mux === "tmux" && host === hostName(env)) return await tmuxSnapshot(server, env, timeoutMs);
  return await (await import("./multiplexers.ts")).multiplexerFor(server, env).snapshot(inherited, timeoutMs);
}
