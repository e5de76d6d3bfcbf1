import type { Identity } from "../../agents/identity/identity.ts";
import type { Outcome } from "../../mentions/dispatch.ts";
import type { Mention } from "../../mentions/outbox.ts";
import { describeRecipient } from "../../mentions/recipient.ts";
import type { Posted } from "../../threads/post.ts";
import type { Cli } from "../cli.ts";
import { startDaemon } from "../daemon_access.ts";

/** Delivers a message's mentions and tells the poster, recipient by recipient, what became of them. */
export async function deliverAndReport(cli: Cli, { plan, deliver }: Posted): Promise<Outcome[]> {
  if (!plan) return [];
  // Before the first attempt, so that the daemon takes over even if this process is killed during it.
  if (plan.recipients.length > 0) await startDaemon(cli);
  const outcomes = await deliver();
  for (const outcome of outcomes) cli.notice(describeOutcome(outcome));
  for (const name of plan.self) cli.notice(`@${name} is you`);
  for (const name of plan.unknown) cli.notice(`nobody live answers to @${name}`);
  for (const warning of plan.warnings) cli.notice(warning);
  if (plan.unbounded) {
    cli.notice(
      "warning: @all delivered to nobody, since this thread has no workspace to bound it. The message is posted, and " +
        "others see it when they next read the log. To interrupt them, post in your workspace's thread or name them",
    );
  }
  return outcomes;
}

/** Delivers word that was filed for one identity, and says what became of it. */
export async function deliverNotice(cli: Cli, to: Identity, mentions: Mention[]): Promise<void> {
  if (mentions.length === 0) {
    return cli.notice(`could not tell ${to.name}, who has no record or pane; it is in the thread`);
  }
  await startDaemon(cli);
  const { dispatch } = await import("../../mentions/dispatch.ts");
  for (const outcome of await dispatch(cli.store, cli.env, mentions)) cli.notice(describeOutcome(outcome));
}

function describeOutcome(outcome: Outcome): string {
  const who = describeRecipient(outcome.recipient);
  if (outcome.outcome === "told") return `told ${who}`;
  if (outcome.outcome === "queued") return `queued for ${who}: ${outcome.reason}`;
  return `could not tell whether ${who} got it: ${outcome.reason}; it is not typed again`;
}
