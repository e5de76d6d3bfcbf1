import { runWithLeases } from "../../ops/leases/with.ts";
import { defineCommand } from "../definition.ts";
import { durationFlag, switchFlag } from "../flags.ts";
import { CLAIM_FLAGS, describeLease, RESOURCE_WORDS } from "./lease_flags.ts";

export default defineCommand({
  brief: "Hold a resource while a command runs",
  details: "The command gets the terminal and any signal. The lease is released once the command has ended,\n" +
    "and the exit status is the command's. Two of these exclude each other even under one name.\n" +
    "The command gets MUXBUS_LEASE_TOKEN and MUXBUS_LEASE_SLOT.",
  examples: [
    "muxbus thread with browser --ttl 10m --wait 5m -- ./signup.sh",
    "muxbus thread with browser gpu --ttl 30s --renew -- ./render.sh",
    "muxbus thread with port --slots 4 --ttl 10m --wait 10m -- ./e2e.sh",
  ],
  flags: {
    ttl: durationFlag("The lease lapses after this long (required)"),
    renew: switchFlag("Keep the lease alive; if it is lost anyway, stop the command and exit 75"),
    ...CLAIM_FLAGS,
  },
  words: RESOURCE_WORDS,
  runsProgram: true,
  async run(cli, flags, resources, command): Promise<number> {
    return await runWithLeases(cli.context, {
      ...flags,
      resources,
      command,
      onHolding: (holds) => holds.forEach((hold) => cli.notice(`holding ${describeLease(hold, cli.store.now())}`)),
    });
  },
});
