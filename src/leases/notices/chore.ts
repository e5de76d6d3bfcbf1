import type { Agent } from "../../agents/registry/agent.ts";
import { listAgents } from "../../agents/registry/records.ts";
import type { Registry } from "../../agents/registry/registry.ts";
import { hasExited } from "../../agents/status/liveness.ts";
import { withSlowWork } from "../../store/outside_lock.ts";
import type { Reader } from "../../store/table.ts";
import { sweepIndex } from "../index_upkeep.ts";
import { readHolds } from "../lease_store.ts";
import { spentHoldings } from "./holders.ts";
import { forgetHolding } from "./holdings.ts";
import { type Due, dueFor, leasesFor, listWants, settleWants, type Want } from "./wants.ts";

const BATCH = 200;

/** Files a notice for each agent whose want has come free. Returns whether a want is left, which an expiry may free. */
export async function tellOfFreeLeases(registry: Registry): Promise<boolean> {
  const store = withSlowWork(registry.store);
  const seen = await store.read((reader) => review(reader, registry));
  if (seen?.due.length) {
    await store.transact(async (tx) => {
      const now = await review(tx, registry);
      if (now) await settleWants(tx, now.due, now.agentOf);
    });
  }
  return seen !== undefined;
}

/** Deletes some of the holdings that nobody will be told of, and of the index entries that lead nowhere. */
export async function sweepHoldings({ store, env }: Registry): Promise<void> {
  await sweepIndex(store);
  await store.transact(async (tx) => {
    for (const holding of (await spentHoldings(tx, await readHolds(tx, env))).slice(0, BATCH)) {
      forgetHolding(tx, holding);
    }
  });
}

async function review(
  reader: Reader,
  { env, policy }: Registry,
): Promise<{ due: Due[]; agentOf(want: Want): Agent | undefined } | undefined> {
  const wants = await listWants(reader);
  if (wants.length === 0) return undefined;
  const agents = (await listAgents(reader, policy)).filter((agent) =>
    agent.state !== "ended" && !hasExited(agent, env)
  );
  const agentOf = ({ agent }: Want): Agent | undefined =>
    agents.find(({ id }) => id === agent) ?? agents.find(({ formerIds }) => formerIds?.includes(agent));
  const gone = wants.filter((want) => !agentOf(want)).slice(0, BATCH).map((want): Due => ({ want, action: "forget" }));
  const open = wants.filter(agentOf);
  return { due: [...gone, ...await dueFor(reader, open, await leasesFor(reader, open, env))], agentOf };
}
