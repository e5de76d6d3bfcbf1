import { socketAddress } from "../../client/address.ts";
import { checkPolicy } from "../../agents/registry/policy.ts";
import { startingPath } from "../../client/daemon_info.ts";
import { stopDaemon } from "../../daemon/socket_lock.ts";
import { serve } from "../../daemon/serve.ts";
import { childVariables } from "../../ops/child_variables.ts";
import { hasCode } from "../../platform/errors.ts";
import { removeIfPresent } from "../../platform/files.ts";
import { interruption } from "../../platform/process/signals.ts";
import { ownDirectory } from "../../platform/process/own.ts";
import { defineCommand } from "../definition.ts";
import { switchFlag } from "../flags.ts";

export default defineCommand({
  brief: "Run the daemon in the foreground",
  details: "It serves the socket and does the chores that need a clock. Commands start one when they\n" +
    "need it, and killing it loses nothing.",
  examples: ["muxbus serve", "muxbus serve --stop"],
  flags: {
    "if-needed": switchFlag("Exit 0 if one is running already"),
    stop: switchFlag("Stop the running daemon instead"),
  },
  async run(cli, flags): Promise<void> {
    // An automatic start runs in the state directory, and must not bring it back if it has been removed since.
    if (flags["if-needed"] && ownDirectory() === undefined) return;
    const socket = socketAddress(cli.env, cli.socketFlag).path;
    if (flags.stop) {
      const pid = await stopDaemon(socket, cli.env);
      return cli.print(pid === undefined ? "no daemon is running" : `stopped the daemon (pid ${pid})`);
    }
    // An automatic start has nobody to tell, and the chores must be done all the same.
    if (!flags["if-needed"]) checkPolicy(cli.env);
    const onListening = (): void => cli.notice(`listening on ${socket}`);
    // The commands that the daemon runs to notify must reach this bus.
    const env = { ...cli.env, ...childVariables(cli.context) };
    try {
      await serve(cli.store, { env, socket, signal: interruption(), onListening });
    } catch (error) {
      if (!flags["if-needed"] || !hasCode(error, "already_running")) throw error;
      // Left behind, the mark of this start would hold up `ping` and the start after the next crash.
      removeIfPresent(startingPath(socket));
    }
  },
});
