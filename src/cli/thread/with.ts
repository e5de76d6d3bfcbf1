import { withLease } from "../../leases/with_lease.ts";
import { BusError } from "../../platform/errors.ts";
import { interruption } from "../../platform/signals.ts";
import { defineCommand } from "../definition.ts";
import { durationFlag } from "../flags.ts";
import { CLAIM_FLAGS, describeGrant, readClaim, RESOURCE_WORD } from "./claiming.ts";

export default defineCommand({
  brief: "Hold a resource while a command runs",
  details: "The command gets the terminal and any signal. The lease is released once the command has ended,\n" +
    "and the exit status is the command's. Two of these exclude each other even under one name.",
  examples: ["muxbus thread with browser --ttl 10m --wait 5m -- ./signup.sh"],
  flags: { ttl: durationFlag("The lease lapses after this long (required)"), ...CLAIM_FLAGS },
  words: RESOURCE_WORD,
  runsProgram: true,
  async run(cli, flags, words, command): Promise<number> {
    if (!flags.ttl) {
      throw new BusError("bad_ttl", "`thread with` needs a --ttl", {
        hint: "give one like 20m, so that a crash cannot hold the resource for ever",
      });
    }
    const { claim, options } = await readClaim(cli, flags, words);
    return await withLease(cli.store, claim, {
      ...options,
      command,
      signal: interruption(),
      onHolding: (holds) => holds.forEach((hold) => cli.notice(`holding ${describeGrant(hold, cli.store.now())}`)),
      onWarning: (text) => cli.notice(`warning: ${text}`),
    });
  },
});
