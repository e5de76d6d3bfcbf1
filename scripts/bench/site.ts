import { join } from "node:path";
import { defaultSocket } from "../../src/client/address.ts";
import { shellQuote } from "../../src/platform/text.ts";
import { sleep } from "../../src/platform/timers.ts";
import { isListening } from "../../src/platform/unix_socket.ts";
import type { Subject } from "./lab.ts";
import { cpuOf, processesOf } from "./processes.ts";

const PATIENCE_MS = 60_000;

/** A program, installed in a throwaway home. */
export class Site {
  readonly subject: Subject;
  readonly home: string;
  /** The first folder of its PATH. */
  readonly bin: string;
  readonly env: Record<string, string>;
  readonly socket: string;
  readonly #stopping: AbortController = new AbortController();

  constructor(subject: Subject, home: string) {
    this.subject = subject;
    this.home = home;
    this.bin = join(home, "bin");
    // Without this variable, each of bermuda's commands could count as another holder.
    const holder: Record<string, string> = subject.command === "bermuda" ? { BERMUDA_PID: "1" } : {};
    this.env = { HOME: home, PATH: `${this.bin}:/usr/bin:/bin`, LANG: "C.UTF-8", TMUX_TMPDIR: home, ...holder };
    this.socket = subject.command === "herdlet" ? join(home, ".herdlet.sock") : defaultSocket(this.env);
    Deno.mkdirSync(this.bin);
    const [path, { argv }] = [join(this.bin, subject.command), subject];
    if (argv.length === 1) Deno.symlinkSync(argv[0]!, path);
    else Deno.writeTextFileSync(path, `#!/bin/sh\nexec ${argv.map(shellQuote).join(" ")} "$@"\n`, { mode: 0o755 });
  }

  /** Starts the program, or another one in its home. */
  spawn(args: string[], program: string[] = this.subject.argv): Deno.ChildProcess {
    const [path = "", ...rest] = [...program, ...args];
    const stdio = { stdin: "null", stdout: "piped", stderr: "piped" } as const;
    return new Deno.Command(path, { args: rest, cwd: this.home, clearEnv: true, env: this.env, ...stdio }).spawn();
  }

  /** The same, to its end, which must be a success. Returns the milliseconds that it took, and its output. */
  async run(args: string[], program: string[] = this.subject.argv): Promise<{ ms: number; stdout: string }> {
    const began = performance.now();
    const output = await this.spawn(args, program).output();
    const ms = performance.now() - began;
    const [stdout = "", stderr = ""] = [output.stdout, output.stderr].map((bytes) => new TextDecoder().decode(bytes));
    if (output.success) return { ms, stdout };
    throw new Error(`${[...program, ...args].slice(0, 5).join(" ")} exited ${output.code}: ${stderr || stdout}`);
  }

  /** Starts the daemon, and returns its pid once it listens. */
  async serve(): Promise<number> {
    const daemon = this.spawn(["serve"]);
    // A daemon that logs would stop once its pipe was full.
    for (const stream of [daemon.stdout, daemon.stderr]) void stream.pipeTo(new WritableStream());
    await until(`a daemon on ${this.socket}`, () => isListening(this.socket));
    return daemon.pid;
  }

  /** The milliseconds of CPU that everything in this home uses during `work`: hooks, daemon, tmux and waiters. */
  async cpuDuring(work: () => Promise<unknown>): Promise<number> {
    const before = cpuOf(this.home);
    await work();
    return cpuOf(this.home) - before;
  }

  /** The same over `ms` in which nothing is asked of it, in percent of one core. */
  async cpuAtRest(ms: number): Promise<number> {
    return await this.cpuDuring(() => sleep(ms)) / ms * 100;
  }

  /** Has something done when the site stops. */
  onStop(action: () => void): void {
    this.#stopping.signal.addEventListener("abort", action);
  }

  /** Kills every process of this home. */
  stop(): Promise<void> {
    this.#stopping.abort();
    return until(`the end of the processes in ${this.home}`, () => {
      const pids = processesOf(this.home);
      for (const pid of pids) kill(pid);
      return pids.length === 0;
    });
  }
}

/** Waits for a condition, and fails if it does not come. */
export async function until(what: string, holds: () => boolean | Promise<boolean>): Promise<void> {
  const deadline = performance.now() + PATIENCE_MS;
  while (!await holds()) {
    if (performance.now() > deadline) throw new Error(`waited in vain for ${what}`);
    await sleep(50);
  }
}

function kill(pid: number): void {
  try {
    Deno.kill(pid, "SIGKILL");
  } catch (error) {
    if (!(error instanceof Deno.errors.NotFound)) throw error;
  }
}
