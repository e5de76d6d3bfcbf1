import type { Topic } from "./table.ts";

/** Where a store's keys live, and how its users take turns and hear of each other's commits. */
export interface Backend {
  /** The place, as it may be shown to the user. */
  readonly where: string;
  /** The database, opened on first use. */
  open(): Promise<Deno.Kv>;
  /** Waits for a writer's turn. Returns the function that ends it, or undefined after `ms`. */
  takeTurn(ms: number): Promise<(() => void) | undefined>;
  /** Tells other processes of a commit. */
  ring(topic: Topic): void;
  /** Calls `onRing` after other processes' commits. Returns the function that stops, or undefined if it cannot listen. */
  watch(topic: Topic, onRing: () => void): (() => void) | undefined;
  /** Called as the process ends with no access under way. */
  leave?(): void;
  /** Frees what `open` took. */
  close(): void;
}
