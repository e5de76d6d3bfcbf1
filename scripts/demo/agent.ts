import { join } from "node:path";
import type { Stage } from "./stage.ts";

/** Stands in for a coding agent: it calls the real hook around each tool, obeys it, and prints what it is told. */
export class ScriptedAgent {
  readonly #stage: Stage;
  readonly #id: string;
  readonly #kind: string;
  readonly #cwd: string;

  constructor(stage: Stage, { id, kind, cwd }: { id: string; kind: string; cwd: string }) {
    this.#stage = stage;
    this.#id = id;
    this.#kind = kind;
    this.#cwd = cwd;
  }

  /** Starts a session and a turn. */
  async begin(): Promise<void> {
    await this.#hook("SessionStart", { source: "startup" });
    await this.#hook("UserPromptSubmit", { prompt: "work on the schema" });
  }

  /** Runs a line with its shell tool. */
  shell(command: string): Promise<void> {
    return this.#use(
      `$ ${command}`,
      "Bash",
      { command },
      () => this.#stage.run(["sh", "-c", command], {}, { cwd: this.#cwd }),
    );
  }

  /** Replaces some text in a file with its edit tool. */
  edit(file: string, from: string, to: string): Promise<void> {
    const path = join(this.#cwd, file);
    const input = { file_path: path, old_string: from, new_string: to };
    return this.#use(`Edit ${file}`, "Edit", input, async () => {
      await Deno.writeTextFile(path, (await Deno.readTextFile(path)).replace(from, to));
    });
  }

  async #use(shown: string, name: string, input: object, work: () => Promise<unknown>): Promise<void> {
    const call = { tool_name: name, tool_input: input, tool_use_id: crypto.randomUUID() };
    const before = await this.#hook("PreToolUse", call);
    const denied = before.permissionDecision === "deny";
    const verdict = denied ? "   DENIED" : "";
    console.log(`%c${this.#id.padEnd(4)} %c${shown}%c${verdict}`, "font-weight: bold", "color: cyan", "color: red");
    tell(before.permissionDecisionReason ?? before.additionalContext);
    if (denied) return;
    await work();
    tell((await this.#hook("PostToolUse", call)).additionalContext);
  }

  async #hook(event: string, fields: object): Promise<Record<string, string>> {
    const input = JSON.stringify({ hook_event_name: event, session_id: this.#id, cwd: this.#cwd, ...fields });
    const argv = ["muxbus", "hook", "--agent", this.#kind];
    const reply = await this.#stage.run(argv, { MUXBUS_ID: this.#id }, { cwd: this.#cwd, input });
    return JSON.parse(reply || "{}").hookSpecificOutput ?? {};
  }
}

/** Prints what the hook told the model, indented and folded at spaces. */
function tell(text: string = ""): void {
  for (const line of text.match(/\S.{0,89}(?= |$)|\S+/gm) ?? []) console.log(`%c     ${line}`, "color: yellow");
}
