import { enqueue } from "../../../src/mentions/outbox.ts";
import { agentAddress } from "../../../src/mentions/recipient.ts";
import type { Store } from "../../../src/store/store.ts";
import { requireThread } from "../../../src/threads/catalog.ts";
import { appendMessage } from "../../../src/threads/messages.ts";
import { withStore } from "../../support/store.ts";
import { inProcess } from "../rig.ts";

/** Posts an event. */
export function event(store: Store, body: string, { name = "bob", thread = "global" } = {}) {
  return store.transact(async (tx) =>
    appendMessage(tx, await requireThread(tx, thread), { kind: "event", by: { name, job: "", run: "", pid: "" }, body })
  );
}

/** Files a mention for ada. */
export function mention(store: Store, body: string) {
  const recipient = { address: agentAddress("ada"), name: "ada", agent: "ada" };
  return store.transact((tx) => {
    const seq = tx.next("seq");
    enqueue(tx, { seq, thread: "global", author: "bob", body }, [{ seq, recipient, postedAt: tx.now, dueAt: tx.now }]);
  });
}

/** A test on an agent named ada, whose session has started. */
export function newsTest(
  name: string,
  body: (ada: ReturnType<typeof inProcess>, store: Store) => Promise<void>,
  kind?: string,
) {
  Deno.test(name, () =>
    withStore(async (store, world) => {
      const ada = inProcess(store, world, kind);
      await ada.fire("SessionStart");
      await body(ada, store);
    }));
}
