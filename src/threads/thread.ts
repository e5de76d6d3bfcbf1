import type { WorkspaceRef } from "../panes/workspace.ts";
import { BusError } from "../platform/errors.ts";
import { MAX_NAME, withinLimit } from "../platform/limits.ts";
import { type Kind, KINDS } from "./message.ts";

/** The thread that always exists. */
export const GLOBAL: string = "global";

/** A named, ordered list of messages. */
export interface Thread {
  id: string;
  about: string;
  createdAt: number;
  /** The number that its messages and cursors are keyed by. A thread that is removed and made again gets a new one. */
  generation: number;
  /** Replaces `generation` in the keys of its messages, once an import has rewritten them. Cursors keep `generation`. */
  shelf?: number;
  /** The last ordinal given to each kind. */
  ordinals: Partial<Record<Kind, number>>;
  /** How many of each kind have been pruned. The ordinals that are left follow this one without a gap. */
  pruned?: Partial<Record<Kind, number>>;
  /** When its newest message was written, or 0. */
  lastAt: number;
  closedAt?: number;
  /** The workspace that it was made for. A thread made by hand has none. */
  workspace?: WorkspaceRef;
}

/** How many messages a thread holds, of all kinds or of some. */
export function messageCount(thread: Thread, kinds: readonly Kind[] = KINDS): number {
  return kinds.reduce((sum, kind) => sum + (thread.ordinals[kind] ?? 0) - (thread.pruned?.[kind] ?? 0), 0);
}

/** The number that a thread's messages are keyed by. */
export function shelfOf(thread: Thread): number {
  return thread.shelf ?? thread.generation;
}

/** `label` in the shape of a thread id, or "" if nothing of it fits. */
export function slug(label: string): string {
  return label.toLowerCase().replace(/[^a-z0-9]+/g, "-").replace(/^-|-$/g, "");
}

/** Returns `id`, or refuses it. Mending it quietly would let two near spellings mean one thread for some agents only. */
export function checkThreadId(id: string): string {
  const mended = slug(withinLimit("the thread's id", id, MAX_NAME));
  if (id && id === mended) return id;
  throw new BusError("bad_thread_id", `"${id}" is not a thread id`, {
    hint: `use lowercase letters, digits and single hyphens${mended ? `, like ${mended}` : ""}`,
  });
}
