import { describeError, hasCode } from "../platform/errors.ts";
import { interruption, onSignals } from "../platform/process/signals.ts";
import type { Paint } from "../platform/style.ts";
import { sleep } from "../platform/timers.ts";
import { onChange } from "./layout.ts";
import { type Action, onKey } from "./on_key.ts";
import { render } from "./render.ts";
import { type Source, type SourceContext, sourcesFor } from "./sources.ts";
import type { Size, State } from "./state.ts";
import { Terminal } from "./terminal.ts";

// However fast the agents report, the bus is not read more often than this.
const BETWEEN_READS_MS = 80;
// Good news gives its row back to the keys after this long.
const SUCCESS_SHOWN_MS = 15_000;

/** Carries out an action. Returns what to tell the person, or `quit`; throws what went wrong. */
export type Perform = (action: Exclude<Action, { type: "quit" }>, state: State) => Promise<{ said: string } | "quit">;

/** What a view works with. */
export interface ViewOptions extends SourceContext {
  paint: Paint;
  perform: Perform;
}

/** Shows a view until the person quits. The terminal is restored on every way out. */
export async function showView(state: State, options: ViewOptions): Promise<void> {
  const stopped = interruption();
  const terminal = new Terminal(options.paint);
  try {
    await new Driver(state, terminal, options).run(stopped);
  } finally {
    terminal.restore();
  }
}

class Driver {
  #state: State;
  readonly #terminal: Terminal;
  readonly #options: ViewOptions;
  readonly #end = Promise.withResolvers<void>();
  readonly #approving = new Set<string>();
  readonly #nudges = new Map<Source, AbortController>();

  constructor(state: State, terminal: Terminal, options: ViewOptions) {
    this.#state = state;
    this.#terminal = terminal;
    this.#options = options;
  }

  run(stopped: AbortSignal): Promise<void> {
    const { resolve, reject } = this.#end;
    stopped.addEventListener("abort", () => reject(stopped.reason));
    onSignals(["SIGWINCH", "SIGCONT"], () => {
      this.#terminal.forget();
      this.#update({});
    });
    this.#readKeys().then(resolve, reject);
    this.#tick().catch(reject);
    for (const source of sourcesFor(this.#state.view, this.#options)) this.#follow(source).catch(reject);
    return this.#end.promise;
  }

  #update(change: Partial<State>): void {
    this.#show((size) => onChange(this.#state, { ...change, now: this.#options.store.now() }, size));
  }

  #show(next: (size: Size) => State): void {
    try {
      const [before, { size }] = [this.#state, this.#terminal];
      this.#state = next(size);
      this.#terminal.draw(render(this.#state, size));
      for (const [{ subject }, nudge] of this.#nudges) if (subject?.(before) !== subject?.(this.#state)) nudge.abort();
    } catch (error) {
      this.#end.reject(error);
    }
  }

  async #tick(): Promise<void> {
    for (;; await sleep(1000 - Date.now() % 1000)) this.#update({});
  }

  async #readKeys(): Promise<void> {
    for await (const key of this.#terminal.keys()) {
      const { state, action } = onKey(this.#state, key, this.#terminal.size);
      if (action?.type === "quit") return;
      this.#show(() => state);
      if (action) void this.#perform(action);
    }
  }

  async #perform(action: Exclude<Action, { type: "quit" }>): Promise<void> {
    const approving = action.type === "approve" ? action.agent : undefined;
    this.#update({ status: { text: "…", failed: false } });
    // A second press would answer the agent's next menu, which nobody has seen yet.
    if (approving && this.#approving.has(approving)) return;
    if (approving) this.#approving.add(approving);
    try {
      const outcome = await this.#options.perform(action, this.#state);
      if (outcome === "quit") return this.#end.resolve();
      const until = this.#options.store.now() + SUCCESS_SHOWN_MS;
      this.#update({ status: { text: outcome.said, failed: false, until } });
    } catch (error) {
      const kept = "text" in action ? [action] : [];
      const text = `${kept.length > 0 ? "your text is kept: " : ""}${describeError(error)}`;
      this.#update({ status: { text, failed: true }, unsent: [...this.#state.unsent, ...kept] });
    } finally {
      if (approving) this.#approving.delete(approving);
    }
  }

  async #follow(source: Source): Promise<void> {
    const listener = this.#options.store.listen(source.topic);
    let failure: State["status"];
    while (true) {
      const nudge = new AbortController();
      this.#nudges.set(source, nudge);
      try {
        const data = await source.read(this.#state);
        this.#update(this.#state.status === failure ? { ...data, status: undefined } : data);
      } catch (error) {
        if (hasCode(error, "store_removed", "store_newer", "store_damaged")) throw error;
        failure = { text: describeError(error), failed: true };
        this.#update({ status: failure });
      }
      await sleep(BETWEEN_READS_MS, nudge.signal);
      await listener.next(source.everyMs, nudge.signal);
    }
  }
}
