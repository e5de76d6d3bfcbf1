import { aliveConditionOf } from "../../leases/while_alive.ts";
import { acquire } from "../../leases/acquire.ts";
import { interruption } from "../../platform/process/signals.ts";
import { defineCommand } from "../definition.ts";
import { durationFlag, JSON_FLAG, switchFlag } from "../flags.ts";
import { CLAIM_FLAGS, describeGrant, readClaim, RESOURCE_WORDS } from "./claiming.ts";
import { holdJson } from "./json.ts";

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
  async run(cli, flags, words): Promise<void> {
    const { claim, options } = await readClaim(cli, flags, words);
    const tie = flags["while-alive"] ? await aliveConditionOf(cli.store, cli.env, claim.holder) : undefined;
    const holds = await acquire(cli.store, { ...claim, tie }, {
      ...options,
      signal: flags.wait ? interruption() : undefined,
    });
    if (flags.json) cli.json(holds.map((hold) => holdJson(hold)));
    else for (const hold of holds) cli.print(`claimed ${describeGrant(hold, hold.claimedAt)}`);
  },
});
