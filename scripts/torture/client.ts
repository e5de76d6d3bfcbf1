import { signalIfAlive } from "../../tests/support/process.ts";

type Stream = "stdout" | "stderr";

/** One muxbus process, in a group of its own. Unlike a test's process, it tells at once what it prints. */
export class Client {
  readonly start: number = Date.now();
  readonly args: string[];
  stdout: string = "";
  stderr: string = "";
  /** Set once it has been sent SIGKILL. */
  kill: { at: number; group: boolean } | undefined;
  running: boolean = true;
  /** Settles once it has ended, and so has every child that holds its output. */
  readonly ended: Promise<{ code: number; end: number; killedAt?: number }>;
  readonly #child: Deno.ChildProcess;
  #open = true;
  #groupStopped = false;
  #watchers: (() => void)[] = [];

  constructor(program: string, args: string[], options: { cwd: string; env: Record<string, string> }) {
    const pipes = { stdin: "piped", stdout: "piped", stderr: "piped" } as const;
    this.args = args;
    this.#child = new Deno.Command(program, { ...options, ...pipes, args, clearEnv: true, detached: true }).spawn();
    const status = this.#child.status.finally(() => this.running = false);
    this.ended = Promise.all([status, this.#collect("stdout"), this.#collect("stderr")]).then(([{ code, signal }]) => {
      // Killed while its group was stopped, it can leave a child that nothing would resume.
      if (this.#groupStopped) this.signal("SIGCONT", true);
      this.#open = false;
      void this.finishInput("");
      return { code, end: Date.now(), killedAt: signal === "SIGKILL" ? this.kill?.at : undefined };
    });
  }

  /** The time at which it has printed a match, or undefined if it ends without one. */
  prints(stream: Stream, pattern: RegExp): Promise<number | undefined> {
    return new Promise((resolve) => {
      this.#watchers.push(() => pattern.test(this[stream]) && resolve(Date.now()));
      void this.ended.then(() => resolve(undefined));
    });
  }

  /** Writes its whole input. It may have ended without reading any. */
  async finishInput(text: string): Promise<void> {
    await new Response(text).body!.pipeTo(this.#child.stdin).catch(() => {});
  }

  /** Signals it, or its whole group, unless the id may have passed to a stranger. */
  signal(signal: Deno.Signal, group: boolean): void {
    if (!(group ? this.#open : this.running)) return;
    if (signal === "SIGKILL") this.kill ??= { at: Date.now(), group };
    if (group && signal !== "SIGKILL") this.#groupStopped = signal === "SIGSTOP";
    signalIfAlive(group ? -this.#child.pid : this.#child.pid, signal);
  }

  async #collect(stream: Stream): Promise<void> {
    for await (const text of this.#child[stream].pipeThrough(new TextDecoderStream())) {
      this[stream] += text;
      for (const watcher of this.#watchers) watcher();
    }
  }
}
