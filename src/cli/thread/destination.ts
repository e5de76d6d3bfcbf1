import { type Destination, findDestination } from "../../threads/destination.ts";
import type { Cli } from "../cli.ts";
import { startDaemon } from "../daemon_access.ts";

/** The thread that a command means. If its workspace cannot be found, the user is told that `global` stands in. */
export async function destinationFor(cli: Cli, flag: string | undefined): Promise<Destination> {
  const destination = await findDestination(cli.env, flag);
  if ("id" in destination && destination.fallback) {
    cli.notice(`using thread global, since this pane's workspace is not known: ${destination.fallback}`);
  }
  return destination;
}

/** A workspace's thread needs a daemon, to close it when the workspace has gone. */
export async function afterWriteTo(cli: Cli, destination: Destination): Promise<void> {
  if ("workspace" in destination) await startDaemon(cli);
}
