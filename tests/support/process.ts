import { until, within } from "./until.ts";

/** How a process ended and what it wrote. A signal gives the code 128 + its number. */
export interface Result {
  code: number;
  stdout: string;
  stderr: string;
}

/** How to start a process. */
export interface ProcessOptions {
  /** Added to the sandbox's environment; `undefined` removes a variable. */
  env?: Record<string, string | undefined>;
  /** Written to stdin, which is then closed. Without it, stdin is empty. */
  stdin?: string | Uint8Array | ReadableStream<Uint8Array>;
  cwd?: string;
}

// How long output may lag behind the exit when a child that lives on holds the pipes open.
const DRAIN_MS = 1000;

/** A running process in a session of its own, with its output so far. */
export class Process {
  readonly pid: number;
  readonly argv: string[];
  stdout = "";
  stderr = "";
  running = true;
  /** Settles once the process has ended, even if its children live on. */
  readonly exited: Promise<Result>;
  /** Settles once the process has ended and nobody holds its output open, as a shell's `$(...)` does. */
  readonly closed: Promise<Result>;
  #open = true;
  #readers: ReadableStreamDefaultReader<string>[] = [];

  constructor(argv: string[], { env = {}, stdin, cwd }: ProcessOptions) {
    const child = new Deno.Command(argv[0]!, {
      args: argv.slice(1),
      cwd,
      clearEnv: true,
      env: Object.fromEntries(Object.entries(env).filter((entry): entry is [string, string] => entry[1] !== undefined)),
      detached: true,
      stdin: stdin === undefined ? "null" : "piped",
      stdout: "piped",
      stderr: "piped",
    }).spawn();
    this.argv = argv;
    this.pid = child.pid;
    // A process may end without reading all of its input.
    if (stdin !== undefined) new Response(stdin as BodyInit).body!.pipeTo(child.stdin).catch(() => {});
    const drained = Promise.all([this.#collect(child.stdout, "stdout"), this.#collect(child.stderr, "stderr")]);
    this.exited = child.status.then(async ({ code }) => {
      this.running = false;
      await within(DRAIN_MS, drained);
      return { code, stdout: this.stdout, stderr: this.stderr };
    });
    this.closed = Promise.all([this.exited, drained]).then(([{ code }]) => {
      this.#open = false;
      return { code, stdout: this.stdout, stderr: this.stderr };
    });
  }

  /** Signals the process alone, if it still runs. */
  kill(signal: Deno.Signal = "SIGTERM"): void {
    if (this.running) signalIfAlive(this.pid, signal);
  }

  /** Signals the process and its children, as a terminal does. */
  killGroup(signal: Deno.Signal = "SIGTERM"): void {
    // Once the group has gone, its id may belong to a stranger.
    if (this.#open) signalIfAlive(-this.pid, signal);
  }

  /** Waits until stdout or stderr shows `pattern`. */
  async waitFor(pattern: string | RegExp): Promise<void> {
    await until(() => shows(this.stdout, pattern) || shows(this.stderr, pattern), () => `${pattern} from ${this}`);
  }

  /** Kills the process with its children, and stops reading. */
  async dispose(): Promise<void> {
    this.killGroup("SIGKILL");
    await Promise.all(this.#readers.map((reader) => reader.cancel()));
    await this.closed;
  }

  toString(): string {
    return `${this.argv.join(" ")}\nstdout: ${this.stdout}\nstderr: ${this.stderr}`;
  }

  async #collect(stream: ReadableStream<BufferSource>, name: "stdout" | "stderr"): Promise<void> {
    const reader = stream.pipeThrough(new TextDecoderStream("utf-8", { ignoreBOM: true })).getReader();
    this.#readers.push(reader);
    for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) this[name] += chunk.value;
  }
}

/** Whether `text` holds a string or matches a pattern. */
export function shows(text: string, pattern: string | RegExp): boolean {
  return typeof pattern === "string" ? text.includes(pattern) : text.search(pattern) >= 0;
}

/** Sends a signal to a process, or with a negative id to a group, that may have ended already. */
export function signalIfAlive(pid: number, signal: Deno.Signal): void {
  try {
    Deno.kill(pid, signal);
  } catch (error) {
    if (!(error instanceof Deno.errors.NotFound)) throw error;
  }
}

/** A live process's arguments, joined by spaces; empty once it has ended or is a zombie. */
export function commandLine(pid: number): string {
  if (Deno.build.os !== "linux") {
    const { stdout } = new Deno.Command("ps", { args: ["-o", "stat=,command=", "-p", String(pid)] }).outputSync();
    return new TextDecoder().decode(stdout).trim().replace(/^Z.*|^\S+\s+/, "");
  }
  try {
    return Deno.readTextFileSync(`/proc/${pid}/cmdline`).replaceAll("\0", " ").trim();
  } catch {
    return "";
  }
}

/** Whether a process runs. A zombie does not. */
export function isAlive(pid: number): boolean {
  return commandLine(pid) !== "";
}

/** Quotes one word for a shell. */
export function quote(word: string): string {
  return `'${word.replaceAll("'", `'\\''`)}'`;
}
