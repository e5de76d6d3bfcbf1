import type { Identity } from "../../agents/identity/identity.ts";
import { dispatch, type Outcome } from "../../mentions/deliver.ts";
import type { Mention } from "../../mentions/outbox.ts";
import * as planner from "../../mentions/plan.ts";
import { describeRecipient } from "../../mentions/recipient.ts";
import type { Posted } from "../../threads/post.ts";
import { type Context, startDaemon } from "../context.ts";
import { type PostInput, postMessage } from "./post.ts";

/** Posts a message and delivers its mentions, for a way in that shows nothing between the two. */
export async function postAndDeliver(context: Context, input: PostInput): Promise<Posted> {
  const posted = await postMessage(context, input, () => planner);
  await deliverMentions(context, posted);
  return posted;
}

/** Delivers a message's mentions and tells the poster, recipient by recipient, what became of them. */
export async function deliverMentions(context: Context, { plan, mentions }: Posted): Promise<Outcome[]> {
  if (!plan) return [];
  // Before the first attempt, so that the daemon takes over even if this process is killed during it.
  if (plan.recipients.length > 0) await startDaemon(context);
  const outcomes = await dispatch(context, mentions);
  for (const outcome of outcomes) context.warn(describeOutcome(outcome));
  for (const name of plan.self) context.warn(`@${name} is you`);
  for (const name of plan.unknown) context.warn(`nobody live answers to @${name}`);
  for (const warning of plan.warnings) context.warn(warning);
  if (plan.unbounded) {
    context.warn(
      "warning: @all delivered to nobody, since this thread has no workspace to bound it. The message is posted, and " +
        "others see it when they next read the log. To interrupt them, post in your workspace's thread or name them",
    );
  }
  return outcomes;
}

/** Delivers a notice that was filed for one identity, and says what became of it. */
export async function deliverNotice(context: Context, to: Identity, mentions: Mention[]): Promise<void> {
  if (mentions.length === 0) {
    return context.warn(`could not tell ${to.name}, who has no record or pane; it is in the thread`);
  }
  await startDaemon(context);
  for (const outcome of await dispatch(context, mentions)) context.warn(describeOutcome(outcome));
}

function describeOutcome(outcome: Outcome): string {
  const who = describeRecipient(outcome.recipient);
  if (outcome.outcome === "told") return `told ${who}`;
  if (outcome.outcome === "queued") return `queued for ${who}: ${outcome.reason}`;
  return `could not tell whether ${who} got it: ${outcome.reason}; it is not typed again`;
}
