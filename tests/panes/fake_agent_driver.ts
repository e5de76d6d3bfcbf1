import { fileURLToPath } from "node:url";
import { quote, type Sandbox, type Terminals, type Tmux, until } from "../support/e2e.ts";
import type { Entry, Scene } from "./fake_agent.ts";

const PROGRAM = fileURLToPath(new URL("./fake_agent.ts", import.meta.url));
const FENCE = "\x1f";

/** Controls one fake agent and reads what it received. */
export class FakeAgent {
  /** Its pane's id, once it runs. */
  pane = "";
  /** The command that starts it, for a test that opens the pane itself and then calls `attach`. */
  readonly argv: string[];
  #tmux: Terminals;
  #directory: string;
  #scenes = 1;
  #fences = 0;

  constructor(bus: Sandbox, tmux: Terminals, scene: Scene = {}) {
    this.#tmux = tmux;
    this.#directory = Deno.makeTempDirSync({ dir: bus.root, prefix: "agent" });
    this.argv = [
      "env",
      "DENO_NO_UPDATE_CHECK=1",
      Deno.execPath(),
      "run",
      "-A",
      "--no-config",
      PROGRAM,
      this.#directory,
    ];
    this.#write(scene);
  }

  /** Has it run under a coding agent's name, so that its process passes for that agent's. */
  posingAs(kind: string): this {
    const link = `${this.#directory}/${kind}`;
    Deno.symlinkSync(Deno.execPath(), link);
    this.argv[this.argv.indexOf(Deno.execPath())] = link;
    return this;
  }

  /** Starts one in a new window and waits until it is drawn. */
  static async start(bus: Sandbox, tmux: Tmux, scene: Scene = {}, options: Parameters<Tmux["newWindow"]>[1] = {}) {
    const agent = new FakeAgent(bus, tmux, scene);
    return agent.attach(await tmux.newWindow(`exec ${agent.line}`, options));
  }

  /** Starts one that reports itself as `id`, idle unless the scene has a report. With `inShell`, a shell outlives it. */
  static async named(bus: Sandbox, tmux: Tmux, id: string, scene: Scene = {}, { inShell = false } = {}) {
    const agent = new FakeAgent(bus, tmux, { report: ["--state", "idle"], ...scene });
    const pane = await tmux.newWindow(inShell ? undefined : `exec ${agent.line}`, { env: { MUXBUS_ID: id } });
    if (inShell) await tmux.type(pane, agent.line);
    return agent.attach(pane);
  }

  /** Has it report a state from inside its pane, and show an empty input box. */
  report(state: string, ...flags: string[]): Promise<void> {
    return this.show({ report: ["--state", state, ...flags] });
  }

  /** Kills it, and waits until the shell that started it has its pane again. */
  async crash(): Promise<void> {
    Deno.kill(this.pid, "SIGKILL");
    await this.#tmux.waitFor(this.pane, /Killed[^]*\$$/);
  }

  /** Its command as a shell line. */
  get line(): string {
    return this.argv.map(quote).join(" ");
  }

  /** Its process id. */
  get pid(): number {
    return this.#values("pid")[0]!;
  }

  /** The prompts that were submitted to it. */
  get prompts(): string[] {
    return this.#values("prompt");
  }

  /** The numbers with which its menus were answered. */
  get answers(): string[] {
    return this.#values("answer");
  }

  /** Waits until it is drawn in `pane`. */
  async attach(pane: string): Promise<this> {
    this.pane = pane;
    await until(() => this.#values("shown").includes(this.#scenes), "the fake agent to draw");
    await this.#tmux.waitFor(pane, `scene ${this.#scenes}.`);
    return this;
  }

  /** Replaces its scene, the input box's content included, and waits until that is drawn. */
  async show(scene: Scene): Promise<void> {
    this.#write(scene);
    this.#scenes++;
    Deno.kill(this.pid, "SIGUSR2");
    await this.attach(this.pane);
  }

  /** Has it clear its screen, as a program does whose pane was resized. Its scene and its input stay. */
  async blank(): Promise<void> {
    Deno.kill(this.pid, "SIGALRM");
    await this.#tmux.waitFor(this.pane, /^\s*$/);
  }

  /** Has it draw its screen again. */
  redraw(): void {
    Deno.kill(this.pid, "SIGCONT");
  }

  /** Waits until it has at least `count` prompts, and returns them. */
  async waitForPrompts(count: number): Promise<string[]> {
    await until(() => this.prompts.length >= count, () => `${count} prompts, not ${JSON.stringify(this.prompts)}`);
    return this.prompts;
  }

  /** All that was sent to its pane so far. A mark is sent after it and awaited, so "" proves that nothing was. */
  async received(): Promise<string> {
    const fences = ++this.#fences;
    await this.#tmux.write(this.pane, FENCE);
    const parts = () => this.#values("bytes").join("").split(FENCE);
    await until(() => parts().length > fences, "the fake agent to read its input");
    return parts().join("");
  }

  #write(scene: Scene): void {
    Deno.writeTextFileSync(`${this.#directory}/scene.json`, JSON.stringify(scene));
  }

  #values<K extends keyof Entry>(key: K): NonNullable<Entry[K]>[] {
    const lines = Deno.readTextFileSync(`${this.#directory}/log.jsonl`).split("\n").slice(0, -1);
    return lines.flatMap((line) => JSON.parse(line)[key] ?? []);
  }
}
