import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { ROOT } from "../../../scripts/lib/project.ts";
import type { ScreenReading } from "../../../src/harnesses/screen.ts";
import { findHarness } from "../../../src/harnesses/harnesses.ts";
import { answerMenu } from "../../../src/panes/typing/answer_menu.ts";
import type { Capture } from "../../../src/panes/multiplexer.ts";
import { currentPane } from "../../../src/panes/current_pane.ts";
import { parseScreen } from "../../../src/panes/parse_screen.ts";
import { captureOf, SCREEN_FACTS } from "../../../src/panes/tmux/capture.ts";
import { allProcesses, tryProcessInfo } from "../../../src/platform/process/processes.ts";
import { quote, type Sandbox, type Tmux } from "../../support/e2e.ts";
import { shows, signalIfAlive } from "../../support/process.ts";
import type { Ability, Driver } from "./driver.ts";
import { MockModel } from "./model.ts";
import { until } from "./until.ts";

const PROGRAMS = join(ROOT, ".tools", "agents", "node_modules", ".bin");

/** How to start an agent. */
export interface StartOptions {
  /** In place of the driver's. */
  args?: string[];
  /** Added to the sandbox's variables and the driver's. */
  env?: Record<string, string>;
  /** What to wait for in place of the input box, such as a dialog at start. */
  ready?: string | RegExp;
  /** Starts it from an interactive shell, which outlives it, under this name or with "" under none. */
  as?: string;
  columns?: number;
  rows?: number;
}

/** One real agent program with its own mock model, in the sandbox's HOME and working directory. */
export class Agent {
  readonly name: Driver["name"];
  readonly driver: Driver;
  readonly model: MockModel;
  readonly tmux: Tmux;
  readonly configDir: string;
  /** The id of the pane of its last start. */
  pane = "";
  #bus: Sandbox;
  #starts = 0;

  constructor(driver: Driver, bus: Sandbox, tmux: Tmux) {
    this.name = driver.name;
    this.driver = driver;
    this.model = new MockModel(driver, bus.cwd);
    this.tmux = tmux;
    this.configDir = join(bus.home, driver.configDir);
    this.#bus = bus;
  }

  /** Writes its settings afresh, and puts it on the sandbox's PATH. */
  async seed({ trusted = true } = {}): Promise<void> {
    for (const [name, content] of Object.entries(this.driver.files(this.#site(trusted)))) {
      const path = join(this.#bus.home, name);
      await Deno.mkdir(dirname(path), { recursive: true });
      await Deno.writeTextFile(path, typeof content === "string" ? content : `${JSON.stringify(content, null, 2)}\n`);
    }
    // Codex runs commands in a login shell, where the system's profile resets PATH.
    await Deno.writeTextFile(join(this.#bus.home, ".profile"), `PATH=${quote(this.#bus.env.PATH!)}\n`);
    for (const program of ["node", this.name]) {
      const link = join(this.#bus.bin, program);
      if (!existsSync(link)) await Deno.symlink(join(PROGRAMS, program), link);
    }
  }

  /** Whether its program has an ability. */
  has(ability: Ability): boolean {
    return !this.driver.lacks?.[ability];
  }

  /** The variables that point it at its model. */
  variables(): Record<string, string> {
    return this.driver.env(this.#site(true));
  }

  /** Starts it in a new tmux session, waits until it takes a prompt, and returns its pane. */
  async start(
    { args = this.driver.args, env, ready, as, columns = 80, rows = 24 }: StartOptions = {},
  ): Promise<string> {
    const variables = Object.entries({ ...this.variables(), ...env });
    const words = args.map(quote).join(" ");
    this.pane = await this.tmux.run(
      ...["new-session", "-d", "-P", "-F", "#{pane_id}", "-s", `${this.name}${++this.#starts}`, "-c", this.#bus.cwd],
      ...["-x", String(columns), "-y", String(rows), ...variables.flatMap((pair) => ["-e", pair.join("=")])],
      ...(as === undefined ? [`exec ${this.name} ${words}`] : []),
    );
    if (as !== undefined) {
      await this.shows("$");
      await this.tmux.type(this.pane, `${as && `MUXBUS_ID=${as} `}${this.name} ${words}`);
    }
    await this.shows(ready ?? this.driver.ready);
    return this.pane;
  }

  /** Presses keys, by their tmux names. */
  async press(...keys: string[]): Promise<void> {
    for (const key of keys) await this.tmux.run("send-keys", "-t", this.pane, key);
  }

  /** Pastes text as a person would, without muxbus and without Enter. */
  async paste(text: string): Promise<void> {
    const file = join(this.#bus.root, `paste-${this.name}`);
    await Deno.writeTextFile(file, text);
    await this.tmux.run("load-buffer", file, ";", "paste-buffer", "-dp", "-t", this.pane);
  }

  /** Submits a short line as a person would, without muxbus. */
  async prompt(line: string): Promise<void> {
    await this.paste(line);
    await this.reads(({ draft }) => draft === line, `the draft "${line}"`);
    // An Enter that comes right after a paste may be dropped.
    const deadlineMs = this.driver.takesEveryEnter ? undefined : 1500;
    await until(async () => {
      if ((await this.read()).draft !== line) return true;
      await this.press("Enter");
      await until(async () => (await this.read()).draft !== line, "Enter to act", { deadlineMs });
    }, `"${line}" to be submitted`);
  }

  /** Interrupts the running turn. */
  async interrupt(): Promise<void> {
    for (const key of this.driver.interrupt) {
      await this.press(key);
      // Two presses in one read would be taken for one key with Alt.
      await new Promise((resolve) => setTimeout(resolve, 300));
    }
  }

  /** Leaves the program by its own command. */
  async quit(): Promise<void> {
    const command = findHarness(this.name)!.exitCommand;
    await this.paste(command);
    await this.shows(command);
    // An Enter that comes right after a paste may be dropped.
    await new Promise((resolve) => setTimeout(resolve, 700));
    await this.press("Enter");
  }

  /** The visible screen with its styles and cursor. */
  async capture(): Promise<Capture> {
    const output = await this.tmux.run(
      ...["display-message", "-p", "-t", this.pane, SCREEN_FACTS, ";"],
      ...["capture-pane", "-e", "-p", "-t", this.pane],
    );
    const [head = "", ...lines] = output.split("\n");
    return captureOf(`${lines.join("\n")}\n`, head);
  }

  /** The visible screen as plain text. */
  screen(): Promise<string> {
    return this.tmux.run("capture-pane", "-p", "-t", this.pane);
  }

  /** What muxbus makes of the screen now. */
  async read(): Promise<ScreenReading> {
    return findHarness(this.name)!.readScreen(parseScreen(await this.capture()));
  }

  /** Waits until the visible screen shows `pattern`. */
  async shows(pattern: string | RegExp, deadlineMs?: number): Promise<void> {
    let text = "";
    const check = async () => shows(text = await this.screen(), pattern);
    await until(check, () => `${pattern} from ${this.name}:\n${text}`, { deadlineMs });
  }

  /** Waits until the reading of the screen passes `check`, and returns it. */
  async reads(check: (reading: ScreenReading) => unknown, what: string): Promise<ScreenReading> {
    let reading: ScreenReading = {};
    await until(async () => check(reading = await this.read()), what).catch(async (error) => {
      throw new Error(`${error.message}; read ${JSON.stringify(reading)} from:\n${await this.screen()}`);
    });
    return reading;
  }

  /** Waits for an empty input box with no turn running. */
  async idle(): Promise<void> {
    await this.reads(({ draft, busy }) => draft === "" && !busy, `${this.name} to be idle`);
  }

  /** Waits for a menu, and returns it. */
  async menu(): Promise<NonNullable<ScreenReading["menu"]>> {
    return (await this.reads(({ menu }) => menu?.options.length, `a menu from ${this.name}`)).menu!;
  }

  /** Waits for a menu that takes keys. Some programs drop them in its first moments, and no screen shows when those end. */
  async settledMenu(): Promise<NonNullable<ScreenReading["menu"]>> {
    await this.menu();
    await new Promise((resolve) => setTimeout(resolve, 500));
    return await this.menu();
  }

  /** Waits for a menu, and has muxbus choose its first option that matches `label`. */
  async choose(label: RegExp): Promise<void> {
    const { options } = await this.settledMenu();
    const option = options.find((each) => label.test(each.label));
    if (!option) throw new Error(`no option ${label} in ${JSON.stringify(options)}`);
    const pane = currentPane(await this.tmux.envOf(this.pane))!;
    const sender = { env: this.#bus.env, lockDirectory: join(this.#bus.root, "locks") };
    const result = await answerMenu(pane, { option: option.key }, sender);
    if (result.outcome !== "answered") throw new Error(`pressed nothing: ${JSON.stringify(result)}`);
  }

  /** Kills the programs in its panes, and stops its model. */
  async dispose(): Promise<void> {
    const panes = await this.tmux.run("list-panes", "-a", "-F", "#{pane_pid} #{session_name}").catch(() => "");
    for (const [pid, session] of panes.split("\n").map((line) => line.split(" "))) {
      if (!session?.startsWith(this.name)) continue;
      // A program that a shell started has a process group of its own.
      const groups = [tryProcessInfo(Number(pid))?.foreground, Number(pid)];
      for (const group of groups) if (group && group > 1) signalIfAlive(-group, "SIGKILL");
    }
    if (this.name === "claude") endHost(this);
    await this.model.close();
  }

  #site(trusted: boolean) {
    return { home: this.#bus.home, cwd: this.#bus.cwd, url: this.model.url, trusted };
  }
}

// Claude Code's background host and its sessions outlive their panes.
function endHost({ configDir }: Agent): void {
  const lock = join(configDir, "daemon.lock");
  const pids: number[] = existsSync(lock) ? [JSON.parse(Deno.readTextFileSync(lock)).pid] : [];
  const processes = allProcesses();
  for (const parent of pids) pids.push(...processes.filter((each) => each.parent === parent).map(({ pid }) => pid));
  for (const pid of pids) signalIfAlive(pid, "SIGKILL");
}
