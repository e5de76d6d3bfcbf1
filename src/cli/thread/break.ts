import { formatIdentity } from "../../agents/identity/identity.ts";
import { breakLeases } from "../../ops/leases/break.ts";
import { holdJson } from "../../ops/leases/json.ts";
import { oneLine } from "../../platform/text.ts";
import { defineCommand } from "../definition.ts";
import { AS_FLAG, integerFlag, JSON_FLAG, required, textFlag } from "../flags.ts";
import { RESOURCE_WORD } from "./lease_flags.ts";

export default defineCommand({
  brief: "End somebody else's lease",
  details: "It is recorded in the thread, and the holder is told. A command under `with --renew` is\n" +
    "stopped; any other runs on.",
  examples: ["muxbus thread break browser --why 'its owner has gone home'"],
  flags: {
    why: required(textFlag("TEXT", "The reason, for the record and for the holder")),
    slot: integerFlag("Only the holder of this slot", 1),
    as: AS_FLAG,
    json: JSON_FLAG,
  },
  words: RESOURCE_WORD,
  async run(cli, { why, slot, as, json }, [resource = ""]): Promise<void> {
    await breakLeases(cli.context, {
      resource,
      why,
      slot,
      as,
      onBroken(hold, all): void {
        if (!json) cli.print(oneLine(`broke the lease of ${formatIdentity(hold.holder)} on ${hold.resource}`));
        else if (hold === all[0]) cli.json(all.map((each) => holdJson(each)));
      },
    });
  },
});
