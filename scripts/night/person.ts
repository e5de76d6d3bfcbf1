import type { Entry } from "../torture/checker/history.ts";
import type { Herd, Member } from "./herd.ts";
import { THREAD } from "./install.ts";
import { CALM_MS } from "./plan.ts";

// Well past the end of any claim of a stand-in.
const FREE_BY_MS = 60_000;

/** Looks after the herd at the worst moments: writes to each agent that must not be typed to, and answers dialogs. */
export class Person {
  readonly #herd: Herd;
  /** What the person is doing for each agent. */
  readonly #serving = new Map<string, Promise<void>>();
  /** The recipients of the mentions that have not arrived, by their marks. */
  readonly #unheard = new Map<string, string>();
  /** The agents that muxbus may wake, to tell them that what they were denied is free, with the time of the denial. */
  readonly #deniedAt = new Map<string, number>();

  constructor(herd: Herd) {
    this.#herd = herd;
    herd.onEntry = (entry) => this.#notice(entry);
  }

  /** Mentions an agent and sends it a prompt. */
  async pester(agent: string): Promise<void> {
    const { arena } = this.#herd;
    const prompt = arena.unique("word_");
    await Promise.all([this.mention(agent), this.#herd.run(["send", "--id", agent, `for ${agent} ${prompt}`])]);
  }

  /** Mentions an agent. */
  async mention(agent: string): Promise<void> {
    const body = `@${agent} ${this.#herd.arena.unique("word_")}`;
    await this.#herd.run(["thread", "post", "--json", body, "--as", "person", "--thread", THREAD]);
  }

  /** Whether muxbus could be about to type into a member's pane. */
  mayBeTypedTo({ agent, shown }: Member): boolean {
    if (!shown || shown.face === "pasted" || shown.face === "dialog" || this.#serving.has(agent)) return true;
    const isOwed = Date.now() - (this.#deniedAt.get(agent) ?? 0) < FREE_BY_MS ||
      [...this.#unheard.values()].includes(agent);
    return isOwed && !(shown.busy && Date.now() - shown.at > CALM_MS);
  }

  /** Waits until the person has nothing in hand. */
  async finish(): Promise<void> {
    while (this.#serving.size > 0) await Promise.all(this.#serving.values());
  }

  #notice(entry: Entry): void {
    if (entry.type === "errand" && entry.args[1] === "post") {
      const [name = "", mark = ""] = entry.args[3]!.slice(1).split(" ");
      if (entry.end === undefined) this.#unheard.set(mark, name);
      else if (entry.stderr!.includes("nobody live")) this.#unheard.delete(mark);
    }
    const heard = entry.type === "key" ? entry.text : entry.type === "event" ? entry.context ?? "" : "";
    for (const mark of heard.match(/\bword_\w+/g) ?? []) this.#unheard.delete(mark);
    if ("agent" in entry && / free now/.test(heard)) this.#deniedAt.delete(entry.agent);
    const refusal = entry.type === "call" ? entry.denial : entry.type === "errand" ? entry.stderr : undefined;
    if ("agent" in entry && /held by|claimed by/.test(refusal ?? "")) this.#deniedAt.set(entry.agent, Date.now());
    if (entry.type !== "shown" || this.#serving.has(entry.agent)) return;
    if (entry.face === "dialog" || (entry.face === "draft" && !entry.busy)) {
      const serving = this.#serve(entry.agent, entry.face).finally(() => this.#serving.delete(entry.agent));
      this.#serving.set(entry.agent, serving);
    }
  }

  async #serve(agent: string, face: "dialog" | "draft"): Promise<void> {
    // A command fails to start only once the run has been interrupted.
    await this.pester(agent).catch(() => {});
    if (face === "dialog") await this.#herd.run(["approve", "--id", agent]).catch(() => {});
  }
}
