import type { Report } from "../agents/registry/agent.ts";

/** Sends a report over a socket. */
export type SendReport = (report: Report) => Promise<unknown>;

/** What a hook needs of the daemon. */
export interface DaemonLink {
  /** Makes sure that one is running or on its way. */
  ensure(): Promise<void>;
  /** The way to a daemon that the user named and whose store is not ours, if one answers. */
  elsewhere(): Promise<SendReport | undefined>;
}
