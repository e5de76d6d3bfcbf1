import { type Address, socketAddress } from "../client/address.ts";
import { ensureDaemon } from "../client/autostart.ts";
import type { Cli } from "./cli.ts";

/** The socket that this command line means. */
export function addressOf(cli: Cli): Address {
  return socketAddress(cli.env, cli.socketFlag);
}

/** Makes sure that a daemon is running or on its way, without waiting for it. */
export function startDaemon(cli: Cli): Promise<void> {
  return ensureDaemon(addressOf(cli).path, cli.env);
}
