import type { Identity } from "../../src/agents/identity/identity.ts";
import type { Store } from "../../src/store/store.ts";
import { requireThread } from "../../src/threads/catalog.ts";
import type { Kind } from "../../src/threads/message.ts";
import { appendMessage } from "../../src/threads/messages.ts";

/** An author. */
export const ADA: Identity = { name: "ada", job: "", run: "", pid: "1" };

const PER_COMMIT = 500;

/** Adds `count` messages to a thread at the store's time. Their bodies are `m1`, `m2` and so on. */
export async function fill(store: Store, id: string, count: number, kind: Kind = "note"): Promise<void> {
  for (let done = 0; done < count; done += PER_COMMIT) {
    await store.transact(async (tx) => {
      for (let n = done + 1; n <= Math.min(count, done + PER_COMMIT); n++) {
        appendMessage(tx, await requireThread(tx, id), { kind, by: ADA, body: `m${n}` });
      }
    });
  }
}
