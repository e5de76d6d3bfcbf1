import { join } from "node:path";
import { commandLine, type ProcessOptions, type Result } from "../../tests/support/process.ts";
import type { Tmux } from "../../tests/support/tmux.ts";
import { until } from "../../tests/support/until.ts";
import type { Arena } from "../torture/arena.ts";
import type { Entry } from "../torture/checker/history.ts";
import type { Errand, Shown, Start } from "../torture/checker/night_history.ts";
import { follow } from "./follow.ts";
import { install, THREAD } from "./install.ts";
import { agentName, type Plan } from "./plan.ts";

const FOLLOW_MS = 50;
const START_MS = 120_000;

/** What the history says so far of one life of a stand-in. */
export interface Member extends Start {
  shown?: Shown;
  /** Its first hook has ended. */
  isReady?: boolean;
  /** It has taken its last turn. */
  hasFinished?: boolean;
}

/** The stand-ins in their tmux server, as the driver sees them. */
export class Herd {
  readonly arena: Arena;
  readonly plan: Plan;
  readonly tmux: Tmux;
  readonly members: Map<string, Member> = new Map();
  /** Gets each new line of the history. */
  onEntry: (entry: Entry) => void = () => {};
  readonly #history: () => string[];
  readonly #inbox: () => string[];

  private constructor(arena: Arena, plan: Plan, tmux: Tmux, inbox: string) {
    [this.arena, this.plan, this.tmux] = [arena, plan, tmux];
    [this.#history, this.#inbox] = [follow(plan.history), follow(inbox)];
    Deno.unrefTimer(setInterval(() => this.catchUp(), FOLLOW_MS));
  }

  /** Prepares the sandbox and starts the tmux server, with no agent yet. */
  static async create(arena: Arena, agents: number, seed: number): Promise<Herd> {
    const { sandbox, historyPath: history } = arena;
    const at = (name: string): string => join(sandbox.root, name);
    const plan = {
      seed,
      agents,
      history,
      repository: at("shop"),
      lock: at("lock"),
      evening: at("evening"),
      morning: at("morning"),
    };
    await install(sandbox, plan, at("inbox"));
    return new Herd(arena, plan, await sandbox.tmux(), at("inbox"));
  }

  /** Starts every agent, and then lets them work. */
  async spawn(): Promise<void> {
    const env = await this.tmux.envOf(this.tmux.pane);
    for (let number = 0; number < this.plan.agents; number++) {
      const command = ["env", `MUXBUS_THREAD=${THREAD}`, "claude"];
      await this.run(["spawn", "--id", agentName(this.plan, number), "--cwd", this.plan.repository, "--", ...command], {
        env,
      });
    }
    await this.untilAll("ready", ({ isReady }) => isReady);
    await Deno.writeTextFile(this.plan.evening, "");
  }

  /** Runs `resume --all` from outside tmux, and waits for the whole herd. */
  async resume(): Promise<void> {
    await this.run(["resume", "--all"]);
    await this.untilAll("ready", ({ isReady }) => isReady);
  }

  /** Runs muxbus as the person who looks after the herd. No fault hits this process. */
  async run(args: string[], options?: ProcessOptions): Promise<Result> {
    const errand: Errand = {
      type: "errand",
      id: this.arena.unique("errand"),
      agent: "person",
      args,
      start: Date.now(),
    };
    this.arena.record(errand);
    const result = await this.arena.sandbox.run(args, options);
    this.arena.record({ ...errand, ...result, end: Date.now() });
    return result;
  }

  /** Whether a member's program runs. Its pid alone may have passed to a stranger. */
  runs({ pid }: Member): boolean {
    return commandLine(pid).includes(this.arena.sandbox.root);
  }

  /** Waits until every agent runs and is `what` the test says. */
  async untilAll(what: string, test: (member: Member) => unknown): Promise<void> {
    const late = (): string[] =>
      Array.from({ length: this.plan.agents }, (_, number) => agentName(this.plan, number)).filter((name) => {
        const member = this.members.get(name);
        return !(member && test(member) && this.runs(member));
      });
    const log = (): string => Deno.readTextFileSync(join(this.arena.sandbox.root, "stand_in.log"));
    await until(() => late().length === 0, () => `${late().join(", ")} to be ${what}\n${log()}`, {
      deadlineMs: START_MS,
    });
  }

  /** Reads what the stand-ins, their shells and the notify command have written. */
  catchUp(): void {
    for (const line of this.#inbox()) {
      const [type, first = "", ...rest] = line.split(" ");
      const [text, at] = [rest.join(" "), Date.now()];
      this.arena.record(
        type === "notice" ? { type, kind: first, agent: text, at } : { type: "shell", agent: first, text, at },
      );
    }
    for (const line of this.#history()) {
      const entry: Entry = JSON.parse(line);
      if (entry.type === "start") this.members.set(entry.agent, entry);
      if (entry.type === "shown") this.members.get(entry.agent)!.shown = entry;
      if (entry.type === "event" && entry.end !== undefined) this.members.get(entry.agent)!.isReady = true;
      if (entry.type === "finish") this.members.get(entry.agent)!.hasFinished = true;
      this.onEntry(entry);
    }
  }
}
