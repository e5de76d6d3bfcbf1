import { checkLease } from "../../ops/leases/check.ts";
import { holdJson } from "../../ops/leases/json.ts";
import { defineCommand } from "../definition.ts";
import { AS_FLAG, integerFlag, JSON_FLAG } from "../flags.ts";
import { describeLease, RESOURCE_WORD } from "./lease_flags.ts";

export default defineCommand({
  brief: "Exit 0 if a hold is still current, and 1 if not",
  details: "Without --token it checks your own hold, or that of the `thread with` that you run inside.",
  examples: ["muxbus thread check browser", "muxbus thread check browser --token 42"],
  flags: { token: integerFlag("The hold with this token, as in $MUXBUS_LEASE_TOKEN", 0), as: AS_FLAG, json: JSON_FLAG },
  words: RESOURCE_WORD,
  async run(cli, { token, as, json }, [resource = ""]): Promise<void> {
    const hold = await checkLease(cli.context, { resource, token, as });
    if (json) cli.json(holdJson(hold));
    else cli.print(`holding ${describeLease(hold, cli.store.now())}, token ${hold.token}`);
  },
});
