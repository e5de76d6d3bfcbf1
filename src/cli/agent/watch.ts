import { subscribe } from "../../agents/waits/events.ts";
import type { Subscription } from "../../agents/api/params.ts";
import type { RegistryClient } from "../../client/registry_client.ts";
import { interruption } from "../../platform/process/signals.ts";
import { sleep } from "../../platform/timers.ts";
import type { Cli } from "../cli.ts";
import { defineCommand } from "../definition.ts";
import { textFlag } from "../flags.ts";
import { openRegistryClient } from "./access.ts";

export default defineCommand({
  brief: "Print each change of state as a line of JSON, until Ctrl-C",
  examples: ["muxbus watch", "muxbus watch --state blocked"],
  flags: {
    id: textFlag("ID", "Only this agent", "agent"),
    state: textFlag("STATE", "Only changes to this state, and removals", "state"),
  },
  async run(cli, filter): Promise<void> {
    const [stopped, bus] = [interruption(), await openRegistryClient(cli)];
    await bus.followHerdr();
    await Promise.race([sleep(Infinity, stopped), printEvents(cli, bus, filter)]);
  },
});

async function printEvents(cli: Cli, { client, registry }: RegistryClient, filter: Subscription): Promise<void> {
  if (client) {
    await client.request("subscribe", filter);
    for (let event; (event = await client.read());) cli.json(event, 0);
    return;
  }
  const { promise, reject } = Promise.withResolvers<void>();
  // Failing to print ends the feed, which passes the failure back.
  const following = subscribe(registry, filter, { onEvent: (event) => cli.json(event, 0), onError: reject });
  await Promise.all([following, promise]);
}
