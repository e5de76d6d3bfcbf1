import { formatIdentity, requireCaller } from "../../agents/identity/identity.ts";
import { breakLease } from "../../leases/break.ts";
import { parseResource } from "../../leases/resource.ts";
import { BusError } from "../../platform/errors.ts";
import { MAX_BODY, withinLimit } from "../../platform/limits.ts";
import { oneLine } from "../../platform/text.ts";
import { defineCommand } from "../definition.ts";
import { AS_FLAG, integerFlag, JSON_FLAG, required, textFlag } from "../flags.ts";
import { RESOURCE_WORD } from "./claiming.ts";
import { holdJson } from "./json.ts";
import { deliverNotice } from "./mention_report.ts";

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
  async run(cli, flags, [word = ""]): Promise<void> {
    const { store, env } = cli;
    const why = withinLimit("--why", flags.why.trim(), MAX_BODY);
    if (!why) throw new BusError("usage", "--why is empty", { hint: "the holder deserves a reason" });
    const by = (await requireCaller(store, env, flags.as)).identity;
    const broken = await breakLease(store, { resource: parseResource(word, env), slot: flags.slot, by, why }, env);
    if (flags.json) cli.json(broken.map(({ hold }) => holdJson(hold)));
    for (const { hold, mentions } of broken) {
      if (!flags.json) cli.print(oneLine(`broke the lease of ${formatIdentity(hold.holder)} on ${hold.resource}`));
      // A wrapper finds out by itself, and tells whoever reads its output.
      if (!hold.run || mentions.length > 0) await deliverNotice(cli, hold.holder, mentions);
    }
  },
});
