import type { Database } from "./database.ts";
import type { Topic } from "./table.ts";

/** Ends a writer's turn. */
export type EndTurn = () => void | Promise<void>;

/** Where a store's keys live, and how its users take turns and hear of each other's commits. */
export interface Backend {
  /** The place, as it may be shown to the user. */
  readonly where: string;
  /** Whether other hosts write too. A turn then does not keep all other writers out. */
  readonly isShared?: boolean;
  /** For a shared store, the place on this machine for what is not to be shared. */
  readonly localBackend?: Backend;
  /** The database, opened on first use. */
  open(): Promise<Database>;
  /** Waits for a writer's turn, or returns undefined after `ms`. `hasLost` says that its last attempt was overtaken. */
  takeTurn(ms: number, hasLost: boolean, signal?: AbortSignal): Promise<EndTurn | undefined>;
  /** The process whose turn it is, or last was, where that is known. */
  lastWriter?(): number | undefined;
  /** The stopped process of this machine that keeps the writers out, if there is one. */
  stoppedHolder?(): number | undefined;
  /** Tells other processes of a commit. */
  ring(topic: Topic): void;
  /** Calls `onRing` after other processes' commits. Returns the function that stops, or undefined if it cannot listen. */
  watch(topic: Topic, onRing: () => void): (() => void) | undefined;
  /** Called as the process ends with no access under way. */
  leave?(): void;
  /** Frees what `open` took. */
  close(): void;
}
