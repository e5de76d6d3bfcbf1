import { ownId } from "../../agents/identity/own_record.ts";
import { defineCommand } from "../definition.ts";
import { openRegistryClient, OWN_ID_FLAG, printEnvelope } from "./access.ts";

export default defineCommand({
  brief: "Forget an agent",
  examples: ["muxbus remove --id builder"],
  flags: { id: OWN_ID_FLAG },
  printsEnvelope: true,
  async run(cli, flags): Promise<void> {
    const bus = await openRegistryClient(cli);
    printEnvelope(cli, await bus.call("agent.remove", { id: flags.id || await ownId(bus) }));
  },
});
