import type { Context } from "../ops/context.ts";
import { describeError, hasCode } from "../platform/errors.ts";
import { onSignals } from "../platform/process/signals.ts";
import type { Paint } from "../platform/style.ts";
import { sleep } from "../platform/timers.ts";
import type { Store } from "../store/store.ts";
import { onKey } from "./on_key.ts";
import { render } from "./render.ts";
import { onChange } from "./settle.ts";
import type { Source } from "./sources.ts";
import type { Action, Size, State } from "./state.ts";
import { Terminal } from "./terminal.ts";

// However fast the agents report, the bus is not read more often than this.
const BETWEEN_READS_MS = 80;
// After this long, the list of keys replaces the message of a success.
const SUCCESS_SHOWN_MS = 15_000;

type Task = Exclude<Action, { type: "quit" | "suspend" }>;

/** Carries out an action. Returns what to tell the person, or `quit`; throws what went wrong. */
export type Perform = (action: Task, state: State) => Promise<{ said: string } | "quit">;

/** What a view works with. */
export interface ViewOptions {
  sources: Source[];
  perform: Perform;
  paint: Paint;
}

/**
 * Shows a view until the person quits. On every way out the terminal is restored first, and the actions under way then
 * run to their end: a text that is cut short would stay in an agent's input box.
 */
export async function showView({ store, caller, warn }: Context, state: State, options: ViewOptions): Promise<void> {
  const { signal } = caller;
  const terminal = new Terminal(options.paint);
  const driver = new Driver(state, { ...options, store, terminal });
  try {
    await driver.run(signal);
  } finally {
    terminal.restore();
    for (const failure of await driver.finish()) warn(failure);
  }
}

class Driver {
  #state: State;
  readonly #terminal: Terminal;
  readonly #options: ViewOptions & { store: Store };
  readonly #end = Promise.withResolvers<void>();
  #ended = false;
  /** The agents that an action other than a send is under way for. */
  readonly #busy = new Set<string>();
  /** The actions under way. Each resolves with what went wrong, if anything did. */
  readonly #actions = new Set<Promise<string | undefined>>();
  readonly #rereads = new Map<Source, AbortController>();

  constructor(state: State, options: ViewOptions & { store: Store; terminal: Terminal }) {
    this.#state = state;
    this.#terminal = options.terminal;
    this.#options = options;
  }

  run(stopped: AbortSignal): Promise<void> {
    const { resolve, reject } = this.#end;
    stopped.addEventListener("abort", () => reject(stopped.reason));
    onSignals(["SIGWINCH", "SIGCONT"], (signal) => {
      if (signal === "SIGCONT") this.#terminal.resume();
      this.#terminal.invalidate();
      this.#update({});
    });
    this.#readKeys().then(resolve, reject);
    this.#tick().catch(reject);
    for (const source of this.#options.sources) this.#follow(source).catch(reject);
    return this.#end.promise;
  }

  /** Takes no more keys, waits for the actions under way, and returns what went wrong with them. */
  async finish(): Promise<string[]> {
    this.#ended = true;
    return (await Promise.all(this.#actions)).flatMap((failure) => failure ?? []);
  }

  #update(change: Partial<State>): void {
    this.#show((size) => onChange(this.#state, { ...change, now: this.#options.store.now() }, size));
  }

  #show(next: (size: Size) => State): void {
    try {
      const [before, { size }] = [this.#state, this.#terminal];
      this.#state = next(size);
      this.#terminal.draw(render(this.#state, size));
      for (const [{ subject }, reread] of this.#rereads) {
        if (subject?.(before) !== subject?.(this.#state)) reread.abort();
      }
    } catch (error) {
      this.#end.reject(error);
    }
  }

  async #tick(): Promise<void> {
    for (; !this.#ended; await sleep(1000 - Date.now() % 1000)) this.#update({});
  }

  async #readKeys(): Promise<void> {
    for await (const key of this.#terminal.keys()) {
      const { state, action } = onKey({ ...this.#state, now: this.#options.store.now() }, key, this.#terminal.size);
      if (this.#ended || action?.type === "quit") return;
      this.#show(() => state);
      if (action?.type === "suspend") this.#suspend();
      else if (action) {
        const performing = this.#perform(action);
        this.#actions.add(performing);
        void performing.then(() => this.#actions.delete(performing));
      }
    }
  }

  /** An action that was stopped halfway would keep its pane locked, with half a text in it. */
  #suspend(): void {
    const isBusy = this.#actions.size > 0;
    if (!isBusy) this.#terminal.suspend();
    this.#update(isBusy ? { status: { text: "not suspended: an action is under way", failed: true } } : {});
  }

  async #perform(action: Task): Promise<string | undefined> {
    const agents = agentsOf(action);
    // A second answer would go to the agent's next menu, and a second resume would start the agent twice.
    const busy = agents.find((agent) => this.#busy.has(agent));
    const text = busy ? `nothing done: the last action on ${busy} is still under way` : "…";
    this.#update({ status: { text, failed: busy !== undefined } });
    if (busy) return;
    for (const agent of agents) this.#busy.add(agent);
    try {
      const outcome = await this.#options.perform(action, this.#state);
      if (outcome === "quit") return void this.#end.resolve();
      const until = this.#options.store.now() + SUCCESS_SHOWN_MS;
      this.#update({ status: { text: outcome.said, failed: false, until } });
    } catch (error) {
      const kept = "text" in action ? [action] : [];
      const text = `${kept.length > 0 ? "your text is kept: " : ""}${describeError(error)}`;
      this.#update({ status: { text, failed: true }, unsent: [...this.#state.unsent, ...kept] });
      return describeError(error);
    } finally {
      for (const agent of agents) this.#busy.delete(agent);
    }
  }

  async #follow(source: Source): Promise<void> {
    const listener = source.topic && this.#options.store.listen(source.topic);
    let failure: State["status"];
    while (!this.#ended) {
      const reread = new AbortController();
      this.#rereads.set(source, reread);
      try {
        const data = await source.read(this.#state);
        this.#update(this.#state.status === failure ? { ...data, status: undefined } : data);
      } catch (error) {
        if (hasCode(error, "store_removed", "store_newer", "store_damaged")) throw error;
        failure = { text: describeError(error), failed: true };
        this.#update({ status: failure });
      }
      await sleep(BETWEEN_READS_MS, reread.signal);
      await (listener ? listener.next(source.everyMs, reread.signal) : sleep(source.everyMs, reread.signal));
    }
  }
}

function agentsOf(action: Task): string[] {
  if (action.type === "approve" || action.type === "stop") return [action.agent];
  return action.type === "resume" ? action.agents : action.type === "dismiss" ? action.agents.map(({ id }) => id) : [];
}
