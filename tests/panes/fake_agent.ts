// A stand-in for a coding agent's terminal interface, drawn like Claude Code's. It logs every byte and prompt it gets.
// Start it through fake_agent_driver.ts. It imports nothing, so that it starts quickly.

/** What the fake agent shows and how it behaves. */
export interface Scene {
  /** Text that a person has left in the input box. */
  draft?: string;
  /** Dim text in the empty input box. */
  suggestion?: string;
  /** The labels of a permission menu, shown in place of the input box. A digit or Enter answers it. */
  menu?: string[];
  /** The keys that its menu takes no notice of. */
  ignoredKeys?: string[];
  /** A menu that takes this one's place when its pointer is moved. */
  menuOnMove?: string[];
  /** The menu that follows an answer to this one. */
  nextMenu?: string[];
  /** What a person types just before each paste. */
  typedOnPaste?: string;
  /** What a person types just after each paste. */
  typedAfterPaste?: string;
  /** It throws pastes away. */
  dropPastes?: boolean;
  /** A menu that opens when a paste arrives. */
  menuOnPaste?: string[];
  /** A menu that opens when a prompt is submitted. */
  menuOnSubmit?: string[];
  /** How many of the Enters after each paste it drops. */
  dropEnters?: number;
  /** How long it stands still before it submits, as on a busy machine. */
  stallMs?: number;
  /** For this many milliseconds after it shows a pasted command, Enter picks /clear from an outdated list. */
  staleCommandsMs?: number;
  /** Enter submits nothing, and leaves this in the input box. */
  completion?: string;
  /** It exits when a paste arrives. */
  exitOnPaste?: boolean;
  /** It shows that a turn is running. */
  busy?: boolean;
  /** It draws no input box, like a program that muxbus does not know. */
  plain?: boolean;
  /** Flags for a `muxbus report` that it runs as the scene begins, so that its record holds its process. */
  report?: string[];
  /** It calls Claude Code's hooks, and ends each turn at once with this answer. */
  answer?: string;
}

/** One line of its log. `shown` counts the scenes that it has drawn. */
export interface Entry {
  bytes?: string;
  prompt?: string;
  answer?: string;
  shown?: number;
  pid?: number;
}

const PASTE_START = "\x1b[200~";
const PASTE_END = "\x1b[201~";
const MOVES: Record<string, number> = { "\x1b[A": -1, "\x1b[B": 1 };

class Agent {
  #directory: string;
  #scene: Scene = {};
  #shown = 0;
  #input = "";
  #pending = "";
  #drops = 0;
  #pointer = 0;
  #staleUntil = 0;
  #lastPrompt = "";

  constructor(directory: string) {
    this.#directory = directory;
  }

  load(): void {
    this.#scene = JSON.parse(Deno.readTextFileSync(`${this.#directory}/scene.json`));
    this.#input = this.#scene.draft ?? "";
    this.#pointer = 0;
    this.#shown++;
    this.#draw();
    if (this.#scene.report) report(this.#scene.report);
    if (this.#scene.answer && this.#shown === 1) hook("SessionStart", { source: "startup" });
    this.#log({ shown: this.#shown, pid: Deno.pid });
  }

  receive(bytes: string): void {
    this.#log({ bytes });
    this.#pending += bytes;
    while (this.#pending !== "" && !PASTE_START.startsWith(this.#pending)) {
      if (this.#pending.startsWith(PASTE_START)) {
        const end = this.#pending.indexOf(PASTE_END);
        if (end < 0) return;
        this.#paste(this.#pending.slice(PASTE_START.length, end));
        this.#pending = this.#pending.slice(end + PASTE_END.length);
      } else {
        const key = this.#pending.slice(0, this.#pending.slice(0, 3) in MOVES ? 3 : 1);
        this.#key(key);
        this.#pending = this.#pending.slice(key.length);
      }
    }
    this.#draw();
  }

  #paste(text: string): void {
    if (this.#scene.exitOnPaste) Deno.exit(1);
    const { dropPastes, typedOnPaste = "", typedAfterPaste = "" } = this.#scene;
    if (!dropPastes) this.#input += typedOnPaste + text + typedAfterPaste;
    this.#drops = this.#scene.dropEnters ?? 0;
    this.#staleUntil = text.startsWith("/") ? performance.now() + (this.#scene.staleCommandsMs ?? 0) : 0;
    this.#scene.menu ??= this.#scene.menuOnPaste;
  }

  #key(key: string): void {
    const isEnter = key === "\r" || key === "\n";
    if (this.#scene.ignoredKeys?.includes(key)) return;
    if (this.#scene.menu && key in MOVES) {
      this.#pointer += MOVES[key]!;
      this.#scene.menu = this.#scene.menuOnMove ?? this.#scene.menu;
    }
    if (key < " " && !isEnter) return;
    if (this.#scene.menu) {
      if (!isEnter && !/\d/.test(key)) return;
      this.#log({ answer: isEnter ? String(this.#pointer + 1) : key });
      this.#pointer = 0;
      this.#scene = { ...this.#scene, menu: this.#scene.nextMenu, nextMenu: undefined };
    } else if (!isEnter) this.#input += key;
    else if (this.#scene.completion) this.#input = this.#scene.completion;
    else if (this.#drops-- <= 0) {
      if (this.#scene.stallMs) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, this.#scene.stallMs);
      if (performance.now() < this.#staleUntil) this.#input = "/clear";
      this.#log({ prompt: this.#input });
      if (this.#input === "/exit") Deno.exit(0);
      this.#lastPrompt = this.#input.slice(0, 40).split("\n")[0]!;
      const prompt = this.#input;
      this.#input = "";
      this.#scene.menu = this.#scene.menuOnSubmit;
      if (this.#scene.answer) {
        this.#draw();
        hook("UserPromptSubmit", { prompt });
        hook("Stop", { last_assistant_message: this.#scene.answer });
      }
    }
  }

  #draw(): void {
    const { menu, suggestion = "", busy, plain, typedOnPaste = "", typedAfterPaste = "" } = this.#scene;
    const rule = "─".repeat(40);
    const long = this.#input.length > 300 || this.#input.split("\n").length > 4;
    const input = long ? `${typedOnPaste}[Pasted text #1]${typedAfterPaste}` : this.#input.replaceAll("\n", "\r\n  ");
    const lines = [`fake agent, scene ${this.#shown}.`, `last prompt: ${this.#lastPrompt}`];
    if (busy) lines.push("✻ Working… (esc to interrupt)");
    if (menu) {
      lines.push(
        rule,
        " Do you want to proceed?",
        ...menu.map((label, i) => ` ${i === this.#pointer ? "❯" : " "} ${i + 1}. ${label}`),
      );
    } else if (!plain) lines.push(rule, `❯ ${input || `\x1b[2m${suggestion}\x1b[22m`}`, rule, "  ? for shortcuts");
    print(`\x1b[H${lines.join("\r\n").replaceAll("\r", "\x1b[K\r")}\x1b[J\r\n`);
  }

  #log(entry: Entry): void {
    Deno.writeTextFileSync(`${this.#directory}/log.jsonl`, `${JSON.stringify(entry)}\n`, { append: true });
  }
}

function report(flags: string[]): void {
  const { success, stderr } = new Deno.Command("muxbus", { args: ["report", ...flags], stdin: "null" }).outputSync();
  if (!success) throw new Error(new TextDecoder().decode(stderr));
}

function hook(name: string, fields: object): void {
  const payload = JSON.stringify({ hook_event_name: name, session_id: "fake-session", ...fields });
  new Deno.Command("sh", { args: ["-c", 'printf %s "$1" | muxbus hook', "sh", payload], stdin: "null" }).outputSync();
}

function print(text: string): void {
  const bytes = new TextEncoder().encode(text);
  for (let written = 0; written < bytes.length;) written += Deno.stdout.writeSync(bytes.subarray(written));
}

function takeTerminal(): void {
  Deno.stdin.setRaw(true);
  print("\x1b[?2004h\x1b[?25l");
}

if (import.meta.main) {
  const agent = new Agent(Deno.args[0]!);
  takeTerminal();
  Deno.addSignalListener("SIGUSR2", () => agent.load());
  Deno.addSignalListener("SIGALRM", () => print("\x1b[H\x1b[J\x1b[3J"));
  // A shell takes the terminal back while a job is suspended.
  Deno.addSignalListener("SIGCONT", () => {
    takeTerminal();
    agent.receive("");
  });
  agent.load();
  for await (const bytes of Deno.stdin.readable.pipeThrough(new TextDecoderStream())) agent.receive(bytes);
  Deno.exit(0);
}
