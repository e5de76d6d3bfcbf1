import type { Call, Errand } from "../../torture/checker/night_history.ts";
import { readMarks, underLock } from "../plan.ts";
import { runHook } from "./hooks.ts";
import type { Self } from "./self.ts";
import type { Terminal } from "./terminal.ts";

const DIALOG_MS = 10_000;

/** One use of a tool. */
interface Use extends Pick<Call, "action" | "file"> {
  tool: string;
  input: { command: string } | { file_path: string };
  /** A person must allow it. */
  asks?: boolean;
  work(id: string): Promise<void>;
}

/** A stand-in's tools. Each runs between its two hooks, and returns false, having done nothing, if it is denied. */
export class Tools {
  /** What the agent believes each file to hold. */
  readonly known: Map<string, string[]> = new Map();
  readonly #self: Self;
  readonly #terminal: Terminal;

  constructor(self: Self, terminal: Terminal) {
    this.#self = self;
    this.#terminal = terminal;
  }

  /** Reads a file. */
  read(file: string): Promise<boolean> {
    return this.#onFile("read", file, ["Read", `cat ${file}`], () => {
      this.known.set(file, readMarks(this.#self.plan, file)[file]!);
    });
  }

  /** Adds a line to a file. */
  edit(file: string): Promise<boolean> {
    const mark = this.#self.unique("line");
    return this.#onFile("edit", file, ["Edit", `echo ${mark} >> ${file}`], (path) => {
      Deno.writeTextFileSync(path, `${mark}\n`, { append: true });
      this.known.get(file)?.push(mark);
    });
  }

  /** Writes a whole file that it has read: what it remembers, however old that is, and a new line. */
  replace(file: string): Promise<boolean> {
    const marks = [...this.known.get(file)!, this.#self.unique("line")];
    return this.#onFile("replace", file, ["Write", `printf '%s\\n' ${marks.join(" ")} > ${file}`], (path) => {
      Deno.writeTextFileSync(path, `${marks.join("\n")}\n`);
      this.known.set(file, marks);
    });
  }

  /** Runs git. */
  git(action: Call["action"], command: string, { file, asks }: Pick<Use, "file" | "asks"> = {}): Promise<boolean> {
    const work = (id: string): Promise<void> =>
      this.#changing(id, undefined, async () => {
        await this.#self.shell(command);
        const { code, stdout, stderr } = await this.#self.shell("git --no-optional-locks status --porcelain");
        if (code !== 0) throw new Error(`git status failed: ${stderr}`);
        return stdout.match(/\S+$/gm) ?? [];
      });
    return this.#use({ action, file, asks, tool: "Bash", input: { command }, work });
  }

  /** Runs `muxbus thread`, with words that need no quotes but for blanks. Returns whether that succeeded. */
  async thread(...words: string[]): Promise<boolean> {
    const self = this.#self;
    const args = ["thread", ...words];
    const command = `muxbus ${args.map((word) => word.includes(" ") ? `'${word}'` : word).join(" ")}`;
    let succeeded = false;
    const work = async (id: string): Promise<void> => {
      const errand: Errand = { type: "errand", id, agent: self.agent, args, start: Date.now() };
      self.record(errand);
      const ended = await self.shell(command);
      self.record({ ...errand, ...ended, end: Date.now() });
      succeeded = ended.code === 0;
    };
    await this.#use({ action: "other", tool: "Bash", input: { command }, work });
    return succeeded;
  }

  /** Uses a file tool, or the shell line that does the same. */
  #onFile(
    action: Call["action"],
    file: string,
    [tool, line]: [string, string],
    act: (path: string) => void,
  ): Promise<boolean> {
    const path = `${this.#self.plan.repository}/${file}`;
    const form = this.#self.dice.chance(60)
      ? { tool, input: { file_path: path } }
      : { tool: "Bash", input: { command: line } };
    return this.#use({ action, file, ...form, work: (id) => this.#changing(id, file, () => void act(path)) });
  }

  async #use({ action, file, tool, input, asks, work }: Use): Promise<boolean> {
    const self = this.#self;
    const id = self.unique("call");
    const command = "command" in input ? input.command : tool;
    const fields = { tool_name: tool, tool_input: input, tool_use_id: id };
    const { start, end, denial } = await runHook(self, "PreToolUse", fields);
    self.record({
      type: "call",
      id,
      agent: self.agent,
      action,
      file,
      command: command.slice(0, 80),
      start,
      end,
      denial,
    });
    if (denial !== undefined) return false;
    if (asks) await this.#terminal.ask(command, DIALOG_MS, () => runHook(self, "PermissionRequest", fields));
    await work(id);
    await runHook(self, "PostToolUse", { ...fields, tool_response: {} });
    return true;
  }

  /** Writes down what `act` does to one file, or to any. It may return the files that differ from HEAD. */
  #changing(call: string, only: string | undefined, act: () => Promise<string[]> | undefined): Promise<void> {
    const { plan, agent } = this.#self;
    return underLock(plan, async () => {
      const before = readMarks(plan, only);
      const dirty = await act();
      const changes = Object.entries(readMarks(plan, only)).map(([file, marks]) => ({
        file,
        added: marks.filter((mark) => !before[file]!.includes(mark)),
        removed: before[file]!.filter((mark) => !marks.includes(mark)),
      })).filter(({ added, removed }) => added.length + removed.length > 0);
      this.#self.record({ type: "effect", agent, call, at: Date.now(), changes, dirty });
    });
  }
}
