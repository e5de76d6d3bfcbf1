import { setTimeout as sleep } from "node:timers/promises";
import type { Face, Key } from "../../torture/checker/night_history.ts";
import { CALM_MS } from "../plan.ts";
import type { Self } from "./self.ts";

const [PASTE_START, PASTE_END] = ["\x1b[200~", "\x1b[201~"];
const RULE = "─".repeat(60);
// A sender that is killed before its Enter leaves its text, which a person would clear in the end.
const LEFTOVER_MS = 12_000;

/** A screen with the shape of Claude Code's input box and permission dialog. It writes down every key that it reads. */
export class Terminal {
  /** What has been submitted and not taken up yet. */
  readonly prompts: string[] = [];
  readonly #self: Self;
  #box = "";
  #face: Face = "empty";
  #busy = false;
  #command = "";
  #changedAt = Date.now();
  #changed = Promise.withResolvers<void>();

  constructor(self: Self) {
    this.#self = self;
    const takeTerminal = (): void => {
      Deno.stdin.setRaw(true);
      this.#draw();
    };
    Deno.addSignalListener("SIGCONT", takeTerminal);
    takeTerminal();
    this.#show("empty");
    void this.#read();
  }

  /** Whether the input box is on show, with nothing in it. */
  get isEmpty(): boolean {
    return this.#face === "empty";
  }

  /** Shows whether a turn runs. */
  setBusy(busy: boolean): void {
    this.#busy = busy;
    this.#show(this.#face, this.#box);
  }

  /** Waits for a prompt, but no longer than `ms`. */
  async rest(ms: number): Promise<void> {
    await this.#until(() => this.prompts.length > 0, ms);
  }

  /** Asks for permission until Enter gives it, or for `ms`. `whenOpen` runs once the dialog is on show. */
  async ask(command: string, ms: number, whenOpen: () => Promise<unknown>): Promise<void> {
    await this.#untilCalm();
    this.#command = command;
    this.#show("dialog");
    await whenOpen();
    if (!await this.#until(() => this.#face !== "dialog", ms)) this.#show("empty");
  }

  /** Puts a person's words into the box. */
  async beginDraft(): Promise<void> {
    await this.#untilCalm();
    this.#show("draft", "and after that, please");
  }

  /** Takes the person's words away. */
  endDraft(): void {
    if (this.#face === "draft") this.#show("empty");
  }

  async #untilCalm(): Promise<void> {
    while (!this.isEmpty || Date.now() - this.#changedAt < CALM_MS) await sleep(100);
  }

  async #until(condition: () => boolean, ms: number): Promise<boolean> {
    const late = sleep(ms, true);
    while (!condition()) if (await Promise.race([late, this.#changed.promise])) return false;
    return true;
  }

  async #read(): Promise<void> {
    let input = "";
    for await (const text of Deno.stdin.readable.pipeThrough(new TextDecoderStream())) {
      for (input += text; input && !PASTE_START.startsWith(input.length > 1 ? input : "none");) {
        const isPaste = input.startsWith(PASTE_START);
        const end = isPaste ? input.indexOf(PASTE_END) : input.search(/\r|$/) || 1;
        if (end < 0) break;
        if (isPaste) this.#onKey("paste", input.slice(PASTE_START.length, end));
        else this.#onKey(input[0] === "\r" ? "enter" : "other", input.slice(0, end));
        input = input.slice(isPaste ? end + PASTE_END.length : end);
      }
    }
    Deno.exit();
  }

  #onKey(key: Key["key"], text: string): void {
    this.#self.record({ type: "key", agent: this.#self.agent, key, text, at: Date.now() });
    if (key === "enter") {
      if (this.#box) this.prompts.push(this.#box);
      this.#busy ||= this.#box !== "";
      this.#show("empty");
    } else if (key === "paste" && this.#face !== "dialog") {
      const box = this.#box + text.replaceAll("\r", " ");
      this.#show(this.#face === "draft" ? "draft" : "pasted", box);
      setTimeout(() => this.#face === "pasted" && this.#box === box && this.#show("empty"), LEFTOVER_MS);
    }
  }

  #show(face: Face, box = ""): void {
    [this.#face, this.#box, this.#changedAt] = [face, box, Date.now()];
    this.#draw();
    this.#self.record({ type: "shown", agent: this.#self.agent, face, busy: this.#busy, at: Date.now() });
    this.#changed.resolve();
    this.#changed = Promise.withResolvers();
  }

  #draw(): void {
    const lines = this.#box.match(/.{1,56}/g) ?? [""];
    const rows = this.#face === "dialog"
      ? [RULE, " Bash command", "", `   ${this.#command}`, "", " Do you want to proceed?", " ❯ 1. Yes", "   2. No"]
      : [
        RULE,
        ...lines.map((line, row) => (row === 0 ? "❯\u00a0" : "  ") + line),
        RULE,
        this.#busy ? "  ⏵⏵ accept edits on · esc to interrupt" : "  ? for shortcuts",
      ];
    const cursor = this.#face === "dialog"
      ? "\x1b[?25l"
      : `\x1b[?25h\x1b[${lines.length + 1};${lines.at(-1)!.length + 3}H`;
    Deno.stdout.writeSync(new TextEncoder().encode(`\x1b[?2004h\x1b[H\x1b[J${rows.join("\r\n")}${cursor}`));
  }
}
