import { requireCaller } from "../../agents/identity/identity.ts";
import { grants, type Hold, owns, runsInside } from "../../leases/lease.ts";
import { readHolds } from "../../leases/lease_store.ts";
import { parseResource } from "../../leases/resource.ts";
import { describeHold } from "../../leases/wording.ts";
import { BusError } from "../../platform/errors.ts";
import type { Cli } from "../cli.ts";
import { defineCommand } from "../definition.ts";
import { AS_FLAG, integerFlag, JSON_FLAG } from "../flags.ts";
import { describeGrant, RESOURCE_WORD } from "./claiming.ts";
import { holdJson } from "./json.ts";

export default defineCommand({
  brief: "Exit 0 if a hold is still current, and 1 if not",
  details: "Without --token it checks your own hold, or that of the `thread with` that you run inside.",
  examples: ["muxbus thread check browser", "muxbus thread check browser --token 42"],
  flags: { token: integerFlag("The hold with this token, as in $MUXBUS_LEASE_TOKEN", 0), as: AS_FLAG, json: JSON_FLAG },
  words: RESOURCE_WORD,
  async run(cli, { token, as, json }, [word = ""]): Promise<void> {
    const resource = parseResource(word, cli.env);
    const holds = (await cli.store.read((reader) => readHolds(reader, cli.env))).filter((hold) =>
      hold.resource === resource
    );
    const hold = token === undefined ? await ownHold(cli, holds, as) : holds.find((held) => held.token === token);
    const now = cli.store.now();
    if (hold) {
      return json ? cli.json(holdJson(hold)) : cli.print(`holding ${describeGrant(hold, now)}, token ${hold.token}`);
    }
    const holders = grants(holds).map((held) => describeHold(held, now)).join(", and by ");
    const subject = token === undefined ? `you do not hold ${resource}` : `token ${token} does not hold ${resource}`;
    throw new BusError("not_current", `${subject}: ${holders ? `it is held by ${holders}` : "nobody does"}`);
  },
});

async function ownHold(cli: Cli, holds: Hold[], as: string | undefined): Promise<Hold | undefined> {
  const inside = runsInside(cli.env);
  // A `with` that was given its name by --as leaves its command without one.
  const wrapping = as ? undefined : holds.find((hold) => inside.some((id) => id === hold.run?.id));
  if (wrapping || holds.length === 0) return wrapping;
  const caller = await requireCaller(cli.store, cli.env, as).catch((error: unknown) => {
    if (inside.length === 0) throw error;
  });
  return caller ? holds.find((hold) => owns({ holder: caller.identity, inside }, hold)) : undefined;
}
