import { withFormerIds } from "../../agents/registry/agent.ts";
import { findAgent } from "../../agents/registry/records.ts";
import { recordWant } from "../../leases/notices/wants.ts";
import { recipientFor } from "../../mentions/notice.ts";
import { isProgramRecord } from "../../mentions/recipient.ts";
import type { Claimant } from "../../leases/lease.ts";
import { BusError } from "../../platform/errors.ts";
import { type Context, startDaemon } from "../context.ts";

const REFUSALS = ["held", "wait_expired", "deadlock"];

/** Throws `error` on. If that refuses the claim of an agent, the agent will be told when its resources are free. */
export async function rememberRefusal(context: Context, claim: Claimant, error: unknown): Promise<never> {
  // The refusal stands whatever becomes of this.
  if (error instanceof BusError && REFUSALS.includes(error.code)) await remember(context, claim).catch(() => {});
  throw error;
}

async function remember(context: Context, { holder, inside, resources, slots }: Claimant): Promise<void> {
  // A job's run is no agent, even if one has its name.
  if (holder.job) return;
  const agent = await context.store.read(async (reader) => {
    const id = (await recipientFor(reader, context, holder))?.agent;
    return id === undefined ? undefined : await findAgent(reader, id, context.policy);
  });
  if (!agent || !isProgramRecord(agent)) return;
  const party = { holders: [holder], inside, ids: withFormerIds(agent.id, agent) };
  await context.store.transact((tx) => recordWant(tx, agent, { party, resources, slots }));
  await startDaemon(context);
}
