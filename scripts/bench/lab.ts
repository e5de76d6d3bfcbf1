import { join } from "node:path";
import { signalChild } from "../../src/platform/process/run_tool.ts";
import { sleep } from "../../src/platform/timers.ts";
import { connectSocket } from "../../src/platform/unix_socket.ts";
import { build } from "../build.ts";
import { bundleIn } from "../lib/bundle.ts";
import { codeCacheFlags, runtimeFlags } from "../lib/compile.ts";
import { BINARY, MAIN } from "../lib/project.ts";

/** A program to measure. */
export interface Subject {
  name: string;
  argv: string[];
}

/** One way of running muxbus. */
export interface Variant extends Subject {
  /** It runs on the Deno that releases use, so the start-up targets against herdlet apply to it. */
  current: boolean;
  /** The older build that BASELINE_BIN names, run in the same way. */
  baseline?: Subject;
}

/** A program with a home and a store of its own. */
export class Site {
  readonly directory: string;
  readonly env: Record<string, string>;
  readonly socket: string;
  readonly #argv: string[];
  readonly #lab: Lab;

  constructor(lab: Lab, subject: Subject) {
    this.#lab = lab;
    this.#argv = subject.argv;
    this.directory = Deno.makeTempDirSync({ dir: lab.root });
    this.socket = join(this.directory, subject.name === "herdlet" ? ".herdlet.sock" : "bus.sock");
    const state = { HOME: this.directory, MUXBUS_HOME: this.directory, BERMUDA_STATE_DIR: this.directory };
    this.env = { ...lab.env, ...state, BERMUDA_PID: "1" };
  }

  /** Starts the program, or with `wrapper` another that runs it. */
  spawn(args: string[], { env = {}, input, wrapper = [] }: RunOptions = {}): Deno.ChildProcess {
    const [program = "", ...rest] = [...wrapper, ...this.#argv, ...args];
    const stdio = { stdin: input === undefined ? "null" : "piped", stdout: "piped", stderr: "piped" } as const;
    const options = { args: rest, cwd: this.directory, clearEnv: true, env: { ...this.env, ...env }, ...stdio };
    const child = new Deno.Command(program, options).spawn();
    if (input !== undefined) void new Blob([input]).stream().pipeTo(child.stdin);
    this.#lab.adopt(child);
    return child;
  }

  /** Runs the program, which must succeed. Returns the milliseconds that it took, and its output. */
  async run(args: string[], options?: RunOptions): Promise<{ ms: number; stdout: string; stderr: string }> {
    const began = performance.now();
    const output = await this.spawn(args, options).output();
    const ms = performance.now() - began;
    const [stdout = "", stderr = ""] = [output.stdout, output.stderr].map((bytes) => new TextDecoder().decode(bytes));
    if (!output.success) throw new Error(`${[...this.#argv, ...args].join(" ")} exited ${output.code}: ${stderr}`);
    return { ms, stdout, stderr };
  }

  /** Starts its daemon, and returns that once it listens. */
  async serve(): Promise<Deno.ChildProcess> {
    const daemon = this.spawn(["serve"]);
    // A daemon that logs would stop once its pipe was full.
    for (const stream of [daemon.stdout, daemon.stderr]) void stream.pipeTo(new WritableStream());
    for (let tries = 0; tries < 1000; tries++, await sleep(20)) {
      const connection = await connectSocket(this.socket);
      connection?.close();
      if (connection) return daemon;
    }
    throw new Error(`no daemon came up on ${this.socket}`);
  }
}

/** How to run a program once. */
export interface RunOptions {
  env?: Record<string, string>;
  input?: string;
  wrapper?: string[];
}

/** The programs to compare, and the scratch space in which they run. */
export class Lab {
  readonly root: string = Deno.makeTempDirSync({ dir: "/tmp", prefix: "muxbus-bench-" });
  readonly env: Record<string, string> = {
    PATH: "/usr/bin:/bin",
    LANG: "C.UTF-8",
    DENO_DIR: join(this.root, "deno"),
    DENO_NO_UPDATE_CHECK: "1",
    TMUX_TMPDIR: this.root,
  };
  readonly variants: Variant[] = [];
  readonly herdlet: Subject | undefined = peer("herdlet");
  readonly bermuda: Subject | undefined = peer("bermuda");
  readonly #children = new Set<Deno.ChildProcess>();
  #cleanUps: (() => unknown)[] = [];

  /** Builds muxbus. After a fallback build, its bundle is measured on the current Deno too. */
  async prepare(): Promise<void> {
    const { route, runtime, bundle } = await build();
    const baseline = peer("baseline");
    this.variants.push({ name: `binary ${runtime}`, argv: [BINARY], current: route === "current", baseline });
    if (route === "current") return;
    const deno = [Deno.execPath(), "run", ...runtimeFlags("current"), ...codeCacheFlags(), "--no-config", "--no-lock"];
    this.variants.push({
      name: `bundle ${Deno.version.deno}`,
      argv: [...deno, bundle.script],
      current: true,
      baseline: baseline && { ...baseline, argv: [...deno, bundleIn(`${baseline.argv[0]}.bundle`, MAIN).script] },
    });
  }

  /** Remembers a process, to end it with the measurement that started it. */
  adopt(child: Deno.ChildProcess): void {
    this.#children.add(child);
    void child.status.then(() => this.#children.delete(child));
  }

  /** Has something done when the present measurement ends. */
  defer(cleanUp: () => unknown): void {
    this.#cleanUps.push(cleanUp);
  }

  /** Ends what a measurement left running, so that the next has the machine to itself. */
  async clear(): Promise<void> {
    for (const cleanUp of this.#cleanUps.splice(0)) await cleanUp();
    const children = [...this.#children];
    for (const child of children) signalChild(child, "SIGKILL");
    await Promise.all(children.map((child) => child.status));
  }
}

function peer(name: string): Subject | undefined {
  const path = Deno.env.get(`${name.toUpperCase()}_BIN`);
  return path ? { name, argv: [Deno.realPathSync(path)] } : undefined;
}
