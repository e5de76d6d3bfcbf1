import { isAlive, shows, signalIfAlive } from "./process.ts";
import type { Sandbox } from "./sandbox.ts";
import { until } from "./until.ts";

/** Where and how a new pane starts. */
export interface PaneOptions {
  /** The pane to split, or the session to add a window to. */
  target?: string;
  env?: Record<string, string>;
  cwd?: string;
}

/** What a test needs of any multiplexer to drive a program in a pane. */
export type Terminals = Pick<Tmux, "waitFor" | "write">;

const SHELL = "bash --noprofile --norc";

/** A private tmux server. It starts with one session, `main`, that holds one shell with the prompt `$ `. */
export class Tmux {
  readonly socket: string;
  /** The id of the first pane. */
  readonly pane = "%0";
  #sandbox: Sandbox;
  #pid: number | undefined;

  constructor(sandbox: Sandbox, socket: string) {
    this.#sandbox = sandbox;
    this.socket = socket;
  }

  /** Starts the server and waits for the first prompt. */
  async start(): Promise<void> {
    // Given an empty default command, tmux starts a login shell, whose profile resets PATH.
    const shell = `exec env PS1='$ ' HISTFILE= ${SHELL}`;
    this.#pid = Number(
      await this.run(
        ...["start-server", ";", "set-option", "-g", "default-command", shell, ";"],
        ...["new-session", "-d", "-s", "main", "-x", "200", "-y", "50", "-P", "-F", "#{pid}"],
      ),
    );
    await this.waitFor(this.pane, "$");
  }

  /** Runs a tmux command that must succeed; returns its output without the last newline. */
  async run(...args: string[]): Promise<string> {
    const process = this.#sandbox.start(["tmux", "-u", "-S", this.socket, "-f", "/dev/null", ...args]);
    const { code, stdout } = await process.closed;
    if (code !== 0) throw new Error(`exit ${code} from ${process}`);
    return stdout.replace(/\n$/, "");
  }

  /** Splits a pane to run a shell line, or without one an interactive shell; returns the new pane's id. */
  async newPane(command?: string, options: PaneOptions = {}): Promise<string> {
    const pane = await this.#open(["split-window", "-t", options.target ?? "main:"], command, options);
    // Repeated halving would soon leave no room for another pane.
    await this.run("select-layout", "-t", pane, "tiled");
    return pane;
  }

  /** Like `newPane`, in a new window. */
  newWindow(command?: string, options: PaneOptions & { name?: string } = {}): Promise<string> {
    const name = options.name === undefined ? [] : ["-n", options.name];
    return this.#open(["new-window", "-t", `${options.target ?? "main"}:`, ...name], command, options);
  }

  /** Like `newPane`, in a new session. */
  newSession(name: string, command?: string, options: PaneOptions = {}): Promise<string> {
    return this.#open(["new-session", "-s", name, "-x", "200", "-y", "50"], command, options);
  }

  /** Types a line into a pane and presses Enter. */
  async type(pane: string, line: string): Promise<void> {
    // tmux takes a final semicolon for the end of a command.
    await this.run("send-keys", "-t", pane, "-l", "--", line.replace(/;$/, "\\;"));
    await this.run("send-keys", "-t", pane, "Enter");
  }

  /** Gives bytes to a pane's program as they are, even in copy mode. */
  async write(pane: string, bytes: string): Promise<void> {
    const name = crypto.randomUUID();
    const file = `${this.#sandbox.root}/${name}`;
    await Deno.writeTextFile(file, bytes);
    const flags = /\[-\w*S/.test(await this.run("list-commands", "paste-buffer")) ? "-drS" : "-dr";
    await this.run("load-buffer", "-b", name, file, ";", "paste-buffer", flags, "-b", name, "-t", pane);
  }

  /** A pane's text with its history, wrapped lines joined. */
  async capture(pane: string): Promise<string> {
    return (await this.run("capture-pane", "-p", "-J", "-S", "-", "-t", pane)).replace(/ +$/gm, "").trimEnd();
  }

  /** Waits until a pane shows `pattern`; returns its text. */
  async waitFor(pane: string, pattern: string | RegExp): Promise<string> {
    let text = "";
    await until(async () => shows(text = await this.capture(pane), pattern), () => `${pattern} in ${pane}:\n${text}`);
    return text;
  }

  /** The variables by which a process in `pane` knows where it is. */
  async envOf(pane: string): Promise<{ TMUX: string; TMUX_PANE: string }> {
    const ids = await this.run("display-message", "-p", "-t", pane, "#{pid} #{session_id} #{pane_id}");
    const [pid, session, id] = ids.split(" ");
    if (!id) throw new Error(`no pane ${pane}`);
    return { TMUX: `${this.socket},${pid},${session!.slice(1)}`, TMUX_PANE: id };
  }

  /** Ends the server, which hangs up on its panes, and waits until it has gone. */
  async stop(): Promise<void> {
    const pid = this.#pid;
    this.#pid = undefined;
    if (pid === undefined || !isAlive(pid)) return;
    // By signal, because a test may have frozen the server or removed its socket.
    signalIfAlive(pid, "SIGTERM");
    signalIfAlive(pid, "SIGCONT");
    await until(() => !isAlive(pid), "the tmux server to end");
  }

  /** Starts a new server on the same socket, where pane ids begin again at %0. */
  async restart(): Promise<void> {
    await this.stop();
    await this.start();
  }

  async #open(verb: string[], command: string | undefined, { env = {}, cwd }: PaneOptions): Promise<string> {
    const pane = await this.run(
      ...[...verb, "-d", "-P", "-F", "#{pane_id}", "-c", cwd ?? this.#sandbox.cwd],
      ...Object.entries(env).flatMap(([name, value]) => ["-e", `${name}=${value}`]),
      ...(command === undefined ? [] : [command]),
    );
    if (command === undefined) await this.waitFor(pane, "$");
    return pane;
  }
}
