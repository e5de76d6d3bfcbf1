import * as v from "valibot";
import { formatIdentity } from "../../agents/identity/identity.ts";
import type { Hold } from "../../leases/lease.ts";
import { breakLeases } from "../../ops/leases/break.ts";
import { checkLease } from "../../ops/leases/check.ts";
import { claimLeases } from "../../ops/leases/claim.ts";
import { holdJson } from "../../ops/leases/json.ts";
import { releaseLeases } from "../../ops/leases/release.ts";
import { leaseStatus, statusJson } from "../../ops/leases/status.ts";
import { type Method, operationMethod } from "./method.ts";
import { DEFAULT_PID, duration, durationIn, integer, invalidParams, SWITCH, WORD, WORDS } from "./params.ts";

const RESOURCES = { resource: v.optional(WORD), resources: v.optional(WORDS) };
// As on the command line, where it changes nothing either: leases are global.
const IGNORED_THREAD = { thread: v.optional(WORD) };

/** Takes or extends leases. */
export const claim: Method = operationMethod({
  ...RESOURCES,
  ...duration("ttl"),
  ...duration("wait"),
  while_alive: v.optional(SWITCH),
  why: v.optional(WORD),
  slots: v.optional(integer(1)),
  thread: v.optional(WORD),
}, async (context, params, client) => {
  const [resources, ttl, wait = 0] = [resourcesIn(params), durationIn(params, "ttl"), durationIn(params, "wait")];
  const holds = await claimLeases(context, { ...params, resources, ttl, wait, whileAlive: params.while_alive });
  if (wait > 0) {
    // The client may have left since the last probe, and would never learn that it holds these.
    await client.requirePresent().catch(async (reason: unknown) => {
      const granted = holds.filter((hold) => !isExtension(hold)).map((hold) => hold.resource);
      if (granted.length > 0) await releaseLeases(context, { ...params, resources: granted });
      throw reason;
    });
  }
  for (const { resource, holder } of params.pid === DEFAULT_PID ? holds.filter(isExtension) : []) {
    context.warn(
      `${formatIdentity(holder)} held ${resource} already; all clients of one name that give no pid are one holder`,
    );
  }
  return { type: "claimed", leases: holds.map((hold) => holdJson(hold)) };
});

function isExtension({ since, claimedAt }: Hold): boolean {
  return claimedAt !== since;
}

/** Gives leases back. */
export const release: Method = operationMethod({ ...RESOURCES, ...IGNORED_THREAD }, async (context, params) => {
  const released = await releaseLeases(context, { ...params, resources: resourcesIn(params) });
  for (const { hold, stillInUse } of released) {
    if (stillInUse) context.warn(`${hold.resource} stays held until your running \`thread with\` ends`);
  }
  return { type: "released", leases: released.map(({ hold }) => holdJson(hold)) };
});

function resourcesIn({ resource, resources }: { resource?: string; resources?: string[] }): string[] {
  if (resource === undefined && resources) return resources;
  if (resource !== undefined && !resources) return [resource];
  throw invalidParams("give either resource or resources");
}

/** Shows who holds what, and who waits. */
export const status: Method = operationMethod(IGNORED_THREAD, async (context) => ({
  type: "leases",
  leases: statusJson(await leaseStatus(context)),
}));

/** Fails unless a lease is still current. */
export const check: Method = operationMethod(
  { resource: WORD, token: v.optional(integer(0)) },
  async (context, params) => ({ type: "current", ...holdJson(await checkLease(context, params)) }),
);

/** Ends somebody else's leases. */
export const breakLease: Method = operationMethod(
  { resource: WORD, why: WORD, slot: v.optional(integer(1)) },
  async (context, params) => ({
    type: "broken",
    leases: (await breakLeases(context, params)).map((hold) => holdJson(hold)),
  }),
);
