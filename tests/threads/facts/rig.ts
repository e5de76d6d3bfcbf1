import assert from "node:assert/strict";
import { BUDGET } from "../../../src/hook/briefing/briefing.ts";
import * as planner from "../../../src/mentions/plan.ts";
import { listFacts } from "../../../src/ops/threads/facts.ts";
import { type LogInput, readLog } from "../../../src/ops/threads/log.ts";
import { type PostInput, postMessage } from "../../../src/ops/threads/post.ts";
import { retract } from "../../../src/ops/threads/retract.ts";
import type { Store } from "../../../src/store/store.ts";
import { contextFor } from "../../ops/remote_caller.ts";
import { withStore, type World } from "../../support/store.ts";
import { handleHook } from "../../hook/handle.ts";

/** Somebody who runs the operations and the hook in this process, under one name. */
export class Member {
  session = crypto.randomUUID();
  thread = "global";

  constructor(readonly bus: Bus, readonly name: string) {}

  get context() {
    const env = { MUXBUS_ID: this.name, MUXBUS_THREAD: this.thread };
    return contextFor(this.bus.store, this.bus.world, {
      env,
      processes: () => [],
      signal: new AbortController().signal,
    });
  }

  /** What the hook adds to the model's context, or "". */
  async hook(event = "PostToolUse", fields = {}): Promise<string> {
    const { context } = this;
    const payload = { hook_event_name: event, session_id: this.session, ...fields };
    const { reply } = await handleHook(context, { payload });
    assert.deepEqual(context.warnings, []);
    const text = reply?.hookSpecificOutput.additionalContext ?? "";
    assert.ok(text.length <= BUDGET, text);
    return text;
  }

  start(source = "startup") {
    if (source === "startup" || source === "clear") this.session = crypto.randomUUID();
    return this.hook("SessionStart", { source });
  }

  async post(text: string, input: Partial<PostInput> = {}) {
    return (await postMessage(this.context, { kind: "event", text, ...input }, () => planner)).message;
  }

  retract = (target: string | number, why?: string) => retract(this.context, { target, why });
  facts = (input = {}) => listFacts(this.context, input);
  log = (input: LogInput = {}) => readLog(this.context, input);
}

/** A real store, which can be opened anew as after a restart. */
export class Bus {
  constructor(public store: Store, readonly world: World) {}

  member = (name: string, thread = "global") => Object.assign(new Member(this, name), { thread });

  restart() {
    this.store = this.world.open();
  }
}

/** Runs `body` on an empty bus. */
export function withBus<T>(body: (bus: Bus) => Promise<T>): Promise<T> {
  return withStore((store, world) => body(new Bus(store, world)));
}
