import { untilStarted } from "../../client/autostart.ts";
import { Client } from "../../client/client.ts";
import { BusError } from "../../platform/errors.ts";
import { addressOf } from "../daemon_access.ts";
import { defineCommand } from "../definition.ts";
import { printEnvelope } from "../agent/access.ts";

const ANSWER_MS = 5000;

export default defineCommand({
  brief: "Check that the daemon answers on its socket",
  examples: ["muxbus ping"],
  flags: {},
  printsEnvelope: true,
  async run(cli): Promise<void> {
    const { path } = addressOf(cli);
    await untilStarted(path);
    const client = await Client.connect(path);
    if (!client) {
      throw new BusError("no_daemon", `no daemon is running on ${path}`, { hint: "start one with `muxbus serve`" });
    }
    printEnvelope(cli, await client.request("ping", {}, ANSWER_MS));
  },
});
