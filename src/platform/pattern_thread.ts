import { unlessAborted, withDeadline } from "./timers.ts";

// A RegExp cannot be interrupted from its own thread. On Deno 1.41 only ending the worker stops a search. On the
// current Deno that does not, but the timeout of node:vm does.
const WORKER = `
  const vm = globalThis.process?.getBuiltinModule?.("node:vm");
  self.onmessage = ({ data: { pattern, texts, timeout } }) => {
    globalThis.search = () => texts.map((text) => text.search(pattern) >= 0);
    try {
      self.postMessage(vm ? vm.runInThisContext("search()", { timeout }) : search());
    } catch {
      self.postMessage(undefined);
    }
  };
  self.postMessage("ready");
`;
const TOO_SLOW = new Error("the search took too long");

/** A thread that runs regular expressions, one search at a time, so that a search can be given up. */
export class PatternThread {
  #worker: Worker | undefined;

  /** Starts the thread unless it runs. A search does so too, but this keeps the start out of a caller's time limit. */
  async start(): Promise<Worker> {
    if (this.#worker) return this.#worker;
    const worker = this.#worker = new Worker(`data:text/javascript,${encodeURIComponent(WORKER)}`, { type: "module" });
    await nextMessage(worker);
    return worker;
  }

  /** Whether each text matches, or undefined if that takes over `ms`. Rejects when `signal` aborts. */
  async search(pattern: RegExp, texts: string[], ms: number, signal?: AbortSignal): Promise<boolean[] | undefined> {
    const worker = await this.start();
    worker.postMessage({ pattern, texts, timeout: ms });
    try {
      return await withDeadline(unlessAborted(nextMessage<boolean[] | undefined>(worker), signal), ms, () => TOO_SLOW);
    } catch (error) {
      this.close();
      if (error !== TOO_SLOW) throw error;
    }
  }

  /** Ends the thread. A later search starts another. */
  close(): void {
    this.#worker?.terminate();
    this.#worker = undefined;
  }
}

function nextMessage<T>(worker: Worker): Promise<T> {
  return new Promise((resolve) => worker.onmessage = ({ data }) => resolve(data));
}
