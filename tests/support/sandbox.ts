import assert from "node:assert/strict";
import { join } from "node:path";
import { filesUnder } from "../../scripts/lib/project.ts";
import { commandLine, isAlive, Process, type ProcessOptions, type Result, signalIfAlive } from "./process.ts";
import { installPrograms } from "./target.ts";
import { Tmux } from "./tmux.ts";
import { until } from "./until.ts";

/** One test's own home, state directory, environment and processes. */
export class Sandbox {
  readonly root: string;
  /** HOME. */
  readonly home: string;
  /** MUXBUS_HOME; muxbus creates it. */
  readonly state: string;
  /** The daemon's default socket. */
  readonly socket: string;
  /** First on PATH; holds `muxbus`. */
  readonly bin: string;
  /** Where commands run by default. */
  readonly cwd: string;
  /** The whole environment of what starts from now on. A test may change it. */
  readonly env: Record<string, string>;
  #processes: Process[] = [];
  #servers: Tmux[] = [];
  #disposed = false;

  private constructor(root: string) {
    this.root = root;
    this.home = join(root, "home");
    this.state = join(root, "state");
    this.socket = join(this.state, "bus.sock");
    this.bin = join(root, "bin");
    this.cwd = join(root, "work");
    this.env = {
      PATH: `${this.bin}:/usr/bin:/bin`,
      HOME: this.home,
      MUXBUS_HOME: this.state,
      TMPDIR: join(root, "tmp"),
      // So that even a bare `tmux` cannot reach the user's own server.
      TMUX_TMPDIR: join(root, "tmp"),
      SHELL: "/bin/sh",
      TERM: "xterm-256color",
      LANG: "C.UTF-8",
      TZ: "UTC",
    };
  }

  /** Makes a sandbox, under a short path because a socket's is limited to about 100 bytes. */
  static async create(): Promise<Sandbox> {
    const root = await Deno.makeTempDir({ dir: Deno.env.get("MUXBUS_TEST_TMP") ?? "/tmp", prefix: "mb" });
    const sandbox = new Sandbox(await Deno.realPath(root));
    for (const dir of [sandbox.home, sandbox.bin, sandbox.cwd, sandbox.env.TMPDIR!]) await Deno.mkdir(dir);
    await installPrograms(sandbox.bin);
    return sandbox;
  }

  /** Starts any program. */
  start(argv: string[], options: ProcessOptions = {}): Process {
    assert.ok(!this.#disposed, "the test has ended");
    const process = new Process(argv, { cwd: this.cwd, ...options, env: { ...this.env, ...options.env } });
    this.#processes.push(process);
    return process;
  }

  /** Starts muxbus and leaves it running. */
  spawn(args: string[], options?: ProcessOptions): Process {
    return this.start([join(this.bin, "muxbus"), ...args], options);
  }

  /** Runs muxbus to its end. */
  run(args: string[], options?: ProcessOptions): Promise<Result> {
    return this.spawn(args, options).closed;
  }

  /** Runs muxbus, which must exit 0. */
  async ok(args: string[], options?: ProcessOptions): Promise<Result> {
    const process = this.spawn(args, options);
    const result = await process.closed;
    if (result.code !== 0) assert.fail(`exit ${result.code} from ${process}`);
    return result;
  }

  /** Runs muxbus, which must exit 0, and parses its stdout. It adds no `--json`. */
  // deno-lint-ignore no-explicit-any
  async json<T = any>(args: string[], options?: ProcessOptions): Promise<T> {
    const { stdout } = await this.ok(args, options);
    try {
      return JSON.parse(stdout);
    } catch {
      assert.fail(`muxbus ${args.join(" ")} did not print JSON:\n${stdout}`);
    }
  }

  /** Runs a bash script to its end. */
  sh(script: string, options?: ProcessOptions): Promise<Result> {
    return this.start(["bash", "-c", script], options).closed;
  }

  /** Starts another private tmux server. */
  async tmux(): Promise<Tmux> {
    const server = new Tmux(this, join(this.root, `tmux${this.#servers.length}`));
    this.#servers.push(server);
    await server.start();
    return server;
  }

  /** The pid of the daemon that runs on `socket`, if one does. */
  daemonPid(socket = this.socket): number | undefined {
    try {
      const pid = Number(Deno.readTextFileSync(`${socket}.pid`));
      // A killed daemon leaves its file behind, and the pid may since have gone to a stranger.
      return pid > 1 && / serve\b/.test(commandLine(pid)) ? pid : undefined;
    } catch {
      return undefined;
    }
  }

  /** The processes that have not ended yet. */
  running(): Process[] {
    return this.#processes.filter((process) => process.running);
  }

  /** Ends what the sandbox started and removes its files. */
  async dispose(): Promise<void> {
    this.#disposed = true;
    await Promise.all(this.#processes.map((process) => process.dispose()));
    await Promise.all(this.#servers.map((server) => server.stop()));
    // A daemon that is only now starting may add files during the removal, so this repeats.
    await until(async () => {
      for (const file of filesUnder(this.root).filter((path) => path.endsWith(".pid"))) {
        const pid = this.daemonPid(file.slice(0, -".pid".length));
        if (pid === undefined) continue;
        signalIfAlive(pid, "SIGKILL");
        await until(() => !isAlive(pid), "the daemon to end");
      }
      await Deno.remove(this.root, { recursive: true });
      return true;
    }, `the removal of ${this.root}`);
  }
}
