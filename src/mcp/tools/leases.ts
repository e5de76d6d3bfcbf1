import * as v from "valibot";
import { describeElapsed, describeExpiry, describeHolder } from "../../leases/wording.ts";
import { claimLeases } from "../../ops/leases/claim.ts";
import { releaseLeases } from "../../ops/leases/release.ts";
import { quotedName } from "../../platform/quoting.ts";
import { defineTool, type Tool } from "../tool.ts";
import { allowedWait, count, duration, text, texts, waitFor } from "./arguments.ts";
import { fitted } from "./lines.ts";

/** `muxbus thread claim --while-alive`. */
export const CLAIM: Tool = defineTool({
  description: "Take resources that only one may use, all or none, until you release them or your session ends. " +
    "Claiming again extends the lease. If you are refused, leave them alone: your news will say when they are free.",
  args: {
    resources: texts("Names such as browser, or path:GLOB for files"),
    why: v.optional(text("Shown to those who are refused")),
    ttl: v.optional(duration("Also end after this long, such as 20m")),
    wait: waitFor("your turn"),
    slots: v.optional(count("How many may hold it at once")),
  },
  async run({ context, processes, claims }, args): Promise<string[]> {
    const wait = allowedWait(context, args.wait);
    const holds = await claimLeases(context, { ...args, wait, whileAlive: true, endsWith: processes });
    // A client that has cancelled its call never learns of the grant.
    const unwanted = context.caller.signal.aborted ? holds.filter(({ since, claimedAt }) => since === claimedAt) : [];
    if (unwanted.length > 0) await releaseLeases(context, { resources: unwanted.map(({ resource }) => resource) });
    for (const hold of holds) if (!unwanted.includes(hold)) claims.add(hold.resource);
    return fitted(holds.map((hold) => {
      const slot = hold.slots > 1 ? `, slot ${hold.slot} of ${hold.slots}` : "";
      const terms = `${hold.expiresAt === undefined ? "" : "expires "}${describeExpiry(hold, hold.claimedAt)}${slot}`;
      return `claimed ${quotedName(hold.resource)} as ${describeHolder(hold.holder)} (${terms})`;
    }));
  },
});

/** `muxbus thread release`. */
export const RELEASE: Tool = defineTool({
  description: "Give claimed resources back, as soon as you are done with them.",
  args: { resources: texts("As you claimed them") },
  async run({ context, claims }, { resources }): Promise<string[]> {
    const released = await releaseLeases(context, { resources });
    for (const { hold } of released) claims.delete(hold.resource);
    return fitted(
      released.map(({ hold, at, stillInUse }) =>
        `released ${quotedName(hold.resource)}, held ${describeElapsed(at - hold.since)}` +
        (stillInUse ? "; it stays held until your running `thread with` ends" : "")
      ),
    );
  },
});
