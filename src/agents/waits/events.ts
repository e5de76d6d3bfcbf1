import { type AgentJson, agentJson } from "../registry/agent.ts";
import type { FeedItem } from "./feed.ts";
import { journalEnd } from "../registry/journal.ts";
import type { Subscription } from "../api/params.ts";
import type { Registry } from "../registry/registry.ts";
import { FAILED, isOneOf } from "../registry/states.ts";

/** A line of `watch` or `subscribe`. */
export type RegistryEvent =
  | { type: "agent.state_changed" } & AgentJson
  | { type: "agent.removed"; id: string }
  | { type: "events.missed"; count: number };

/** Takes the events of a subscription. */
export interface Subscriber {
  /** The subscription is in place. This comes before any event. */
  onStart?(): void;
  onEvent(event: RegistryEvent): void;
  /** No more events will come. */
  onError(error: unknown): void;
}

/** Passes on the changes from now on that fit the filter. Returns the function that stops it. */
export async function subscribe(registry: Registry, filter: Subscription, subscriber: Subscriber): Promise<() => void> {
  let early: FeedItem[] | undefined = [];
  let start = 0;
  const onItem = (item: FeedItem): void => {
    if (early) return void early.push(item);
    const event = item.position > start ? eventFor(item, filter, start) : undefined;
    if (event) subscriber.onEvent(event);
  };
  const stop = await registry.feed.follow({ onItem, onError: subscriber.onError });
  try {
    // The shared feed may lag, and must not hand a new subscriber changes from before it subscribed.
    start = await registry.store.read(journalEnd);
  } catch (error) {
    stop();
    throw error;
  }
  subscriber.onStart?.();
  const held = early;
  early = undefined;
  held.forEach(onItem);
  return stop;
}

function eventFor(item: FeedItem, { id, state }: Subscription, start: number): RegistryEvent | undefined {
  if (item.type === "gap") return { type: "events.missed", count: Math.min(item.missed, item.position - start) };
  if (item.type === "removed") return !id || id === item.id ? { type: "agent.removed", id: item.id } : undefined;
  const wanted = (!id || id === item.agent.id) && (!state || fitsState(item, state));
  return wanted ? { type: "agent.state_changed", ...agentJson(item.agent) } : undefined;
}

function fitsState({ agent, isCrash }: FeedItem & { type: "changed" }, state: string): boolean {
  return (agent.failure !== undefined && isOneOf(FAILED, [state])) || (!isCrash && isOneOf(agent.state, [state]));
}
