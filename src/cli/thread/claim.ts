import { claimLeases } from "../../ops/leases/claim.ts";
import { holdJson } from "../../ops/leases/json.ts";
import { defineCommand } from "../definition.ts";
import { durationFlag, JSON_FLAG, switchFlag } from "../flags.ts";
import { CLAIM_FLAGS, describeLease, RESOURCE_WORDS } from "./lease_flags.ts";

export default defineCommand({
  brief: "Take a resource until you release it or the lease lapses",
  details: "Several resources are taken all or none.\n" +
    "Claiming what you hold extends the lease: by --ttl, or else by the length it had.\n" +
    "For one command, `thread with` is safer, since it cannot forget to release.",
  examples: [
    "muxbus thread claim browser --ttl 20m --why 'signup flow'",
    "muxbus thread claim gpu --ttl 1h --wait 10m",
  ],
  flags: {
    ttl: durationFlag("The lease lapses after this long (0 for never)"),
    "while-alive": switchFlag("The lease also ends when you are proved gone"),
    ...CLAIM_FLAGS,
    json: JSON_FLAG,
  },
  words: RESOURCE_WORDS,
  async run(cli, { json, "while-alive": whileAlive, ...terms }, resources): Promise<void> {
    const holds = await claimLeases(cli.context, { ...terms, resources, whileAlive });
    if (json) cli.json(holds.map((hold) => holdJson(hold)));
    else for (const hold of holds) cli.print(`claimed ${describeLease(hold, hold.claimedAt)}`);
  },
});
