import type { NightEntry } from "../../torture/checker/night_history.ts";
import { Dice } from "../../torture/dice.ts";
import { type Plan, PLAN_VARIABLE } from "../plan.ts";

/** How a child process ended. */
export interface Ended {
  code: number;
  stdout: string;
  stderr: string;
}

/** Who a stand-in is, and its ways to the outside. */
export class Self {
  readonly plan: Plan = JSON.parse(Deno.env.get(PLAN_VARIABLE)!);
  readonly agent: string = Deno.env.get("MUXBUS_ID")!;
  readonly number: number = Number(this.agent.match(/\d+/)![0]);
  readonly isResumed: boolean = Deno.args[0] === "--resume";
  readonly session: string = this.isResumed ? Deno.args[1]! : crypto.randomUUID();
  // With the same dice, each life would repeat the first.
  readonly dice: Dice = new Dice(this.plan.seed * 1000 + this.number + (this.isResumed ? Date.now() : 0));
  readonly #life = Date.now().toString(36).slice(-6);
  #names = 0;

  /** Adds a line to the history. */
  record(entry: NightEntry): void {
    Deno.writeTextFileSync(this.plan.history, `${JSON.stringify(entry)}\n`, { append: true });
  }

  /** A word that nobody has used in this night. */
  unique(prefix: string): string {
    return `${prefix}_${this.number}_${this.#life}_${++this.#names}`;
  }

  /** Runs a shell line with the variables that Claude Code gives its hooks and tools. */
  async shell(line: string, { input = "", signal }: { input?: string; signal?: AbortSignal } = {}): Promise<Ended> {
    const env = {
      CLAUDECODE: "1",
      CLAUDE_PID: String(Deno.pid),
      CLAUDE_CODE_SESSION_ID: this.session,
      CLAUDE_PROJECT_DIR: this.plan.repository,
    };
    const pipes = { stdin: "piped", stdout: "piped", stderr: "piped" } as const;
    const child = new Deno.Command("/bin/sh", { args: ["-c", line], env, signal, ...pipes }).spawn();
    // It may end without reading its input.
    new Response(input).body!.pipeTo(child.stdin).catch(() => {});
    const { code, stdout, stderr } = await child.output();
    return { code, stdout: new TextDecoder().decode(stdout), stderr: new TextDecoder().decode(stderr) };
  }
}
