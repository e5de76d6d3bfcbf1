import { RegistryClient } from "../../client/registry_client.ts";
import type { Cli } from "../cli.ts";
import { addressOf } from "../daemon_access.ts";
import type { Flag } from "../definition.ts";
import { textFlag } from "../flags.ts";

/** `--id` on a command that is about the caller unless told otherwise. */
export const OWN_ID_FLAG: Flag<string | undefined> = textFlag(
  "ID",
  "The agent (else $MUXBUS_ID, or this pane's)",
  "agent",
);

/** The command's way to the registry. */
export function openRegistryClient(cli: Cli): Promise<RegistryClient> {
  return RegistryClient.open(cli.store, cli.env, addressOf(cli));
}

/** Prints a result as the socket would carry it. */
export function printEnvelope(cli: Cli, result: unknown): void {
  cli.json({ id: "1", result });
}
