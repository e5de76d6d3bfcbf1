import { formatIdentity } from "../../agents/identity/identity.ts";
import type { Hold } from "../../leases/lease.ts";
import { distinctResources, sameResource } from "../../leases/resource.ts";
import { describeElapsed, describeExpiry } from "../../leases/wording.ts";
import { warnOfSettings } from "../../ops/files/settings.ts";
import { leaseStatus, statusJson } from "../../ops/leases/status.ts";
import { formatClock } from "../../platform/local_time.ts";
import { oneLine } from "../../platform/text.ts";
import { defineCommand } from "../definition.ts";
import { JSON_FLAG } from "../flags.ts";
import { type Cell, formatTable } from "../table.ts";
import { IGNORED_THREAD_FLAG, noteIgnoredThread } from "./lease_flags.ts";

const HEADER = ["RESOURCE", "HOLDER", "SINCE", "HELD", "EXPIRES", "WHY"];

export default defineCommand({
  brief: "Show who holds what, until when, and who waits",
  examples: ["muxbus thread status"],
  flags: { json: JSON_FLAG, thread: IGNORED_THREAD_FLAG },
  async run(cli, flags): Promise<void> {
    noteIgnoredThread(cli, flags.thread);
    warnOfSettings(cli.context, [cli.context.caller.cwd]);
    const leases = await leaseStatus(cli.context);
    if (flags.json) return cli.json(statusJson(leases));
    const now = cli.store.now();
    const rows = leases.holds.map((hold) => row(hold, now));
    cli.print(rows.length > 0 ? await formatTable(cli.paint, HEADER, rows) : "nothing is claimed");
    for (const resource of distinctResources(leases.queue.flatMap((entry) => entry.resources))) {
      const waiters = leases.queue.filter((entry) => entry.resources.some((wanted) => sameResource(wanted, resource)))
        .map((entry) => `${formatIdentity(entry.holder)} (${describeElapsed(now - entry.since)})`);
      cli.print(oneLine(`waiting for ${resource}: ${waiters.join(", ")}`));
    }
  },
});

function row(hold: Hold, now: number): Cell[] {
  return [
    { text: hold.slots > 1 ? `${hold.resource} [${hold.slot}/${hold.slots}]` : hold.resource, style: "yellow" },
    formatIdentity(hold.holder),
    formatClock(hold.since),
    describeElapsed(now - hold.since),
    describeExpiry(hold, now),
    hold.why,
  ];
}
