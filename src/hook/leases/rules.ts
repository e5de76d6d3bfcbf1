import { findAgent } from "../../agents/registry/records.ts";
import type { Payload } from "../../harnesses/harness.ts";
import { markGone } from "../../leases/gone.ts";
import { readLeasesNear } from "../../leases/nearby.ts";
import { firstUnmet, takeRuleLeases, type Unmet } from "../../leases/rule_leases.ts";
import { adviceOnGone, describeCycle, describeRefusal, wayOutOf } from "../../leases/wording.ts";
import { absolutePath, expandHome } from "../../platform/files.ts";
import { quotedName, withoutEndTags } from "../../platform/quoting.ts";
import { oneLine, shellQuote } from "../../platform/text.ts";
import { withSlowWork } from "../../store/outside_lock.ts";
import type { Store } from "../../store/store.ts";
import type { Reader } from "../../store/table.ts";
import { callId, type HookCall, ownerOf, type Site } from "../call.ts";
import type { Denial } from "../denial.ts";
import { identify } from "../attribution/identify.ts";
import { needsOf } from "./match.ts";
import { partyOf } from "./party.ts";

/** What the rules say to a call that is about to run. */
export interface Ruling {
  /** Found with no lock, so that a stalled writer cannot turn the rules off. */
  denial?: Denial;
  /** Takes the leases, once the event is on record. Another agent may have been quicker. */
  take(store: Store): Promise<Denial | undefined>;
}

/** Applies the rules to a hook call. Undefined if none matches. */
export async function applyRules(
  store: Store,
  call: HookCall,
  { cwd, settings: { rules } }: Site,
  payload: Payload,
): Promise<Ruling | undefined> {
  const { event: { agentEvent, turn }, caller: { env }, harness, policy } = call;
  if (agentEvent.type !== "tool" || rules.length === 0) return undefined;
  const { command, directory = "." } = agentEvent.call;
  const runs = command !== undefined && rules.some(({ commands }) => commands.length > 0)
    ? (await call.loadShellReader()).runsOfLine(command, { cwd: absolutePath(expandHome(directory, env), cwd), env })
    : [];
  const needs = needsOf(rules, { names: harness.toolNames(payload), runs });
  const found = needs.length > 0 ? await identify(store, call) : undefined;
  if (!found) return undefined;
  const party = await partyOf(store, call, found);
  const resources = needs.map(({ resource }) => resource);
  const deny = async (reader: Reader, unmet: Unmet | undefined): Promise<Denial | undefined> =>
    unmet && denialOf({ ...unmet, holds: await markGone(reader, unmet.holds, env) }, reader.now);
  return {
    denial: await store.read(async (reader) =>
      deny(reader, firstUnmet(await readLeasesNear(reader, resources, env), party, needs))
    ),
    take: (store) =>
      withSlowWork(store).transact(async (tx) => {
        const agent = await findAgent(tx, found.id, policy);
        const running = { id: callId(agentEvent.call), owner: ownerOf(call, found), turn };
        const unmet = agent && await takeRuleLeases(tx, { party, agent, call: running, needs }, env);
        if (!unmet) await call.ticket.note(tx, { leased: true });
        return await deny(tx, unmet);
      }),
  };
}

function denialOf(unmet: Unmet, now: number): Denial {
  const { resource, slots, what } = unmet.need;
  const text = `muxbus: ${quotedName(what)} did not run, because ${describeRefusal(unmet, now)}\n${adviceOn(unmet)}`;
  return { text: withoutEndTags(text), wanted: { resources: [resource], slots } };
}

function adviceOn({ need: { resource, slots, lingers }, holds, cycle }: Unmet): string {
  const gone = holds.find((hold) => hold.gone);
  if (gone) return `  ${adviceOnGone(gone)}`;
  if (cycle) {
    return `  Waiting for it would be a deadlock: ${describeCycle(cycle)}. Do without it, or ${wayOutOf(cycle)}.`;
  }
  const terms = `${oneLine(shellQuote(resource))}${slots > 1 ? ` --slots ${slots}` : ""} --ttl 10m`;
  // A line with a claim and then the command would be denied like the command alone.
  const queueing = lingers
    ? `Or queue for it now, in a call of its own, and release it afterwards: muxbus thread claim ${terms} --wait 10m`
    : `Or queue for it now: muxbus thread with ${terms} --renew --wait 10m -- COMMAND`;
  return `  You will be told when it is free, also after your turn has ended. Do not work around it.\n  ${queueing}`;
}
