import { resolve } from "node:path";
import type { Driver } from "./driver.ts";
import type { Body, Message, ToolCall } from "./wire.ts";
import { until } from "./until.ts";

/** One reply of the model. It may say something and call one tool. Paths are relative to the agent's directory. */
export interface Step {
  say?: string;
  shell?: string;
  /** Runs `shell` outside Codex's sandbox, which makes Codex ask. The others ask anyway, or never. */
  escalate?: boolean;
  read?: string;
  write?: { path: string; content: string };
  /** Replaces the line `from`. */
  edit?: { path: string; from: string; to: string };
  ask?: { question: string; options: string[] };
  /** Any other tool, in the agent's own terms. */
  call?: ToolCall;
  /** An API error with this message, in place of a reply. It repeats until there is a new prompt. */
  fail?: string;
  /** A 429 for a limit that resets at this time, in epoch milliseconds. It repeats like `fail`. */
  limit?: number;
  /** A 503, which agents retry. It repeats until `recover` is called. */
  outage?: boolean;
  /** The step is for the subagent that was told `do TASK`, whose requests then use up no other step. */
  task?: string;
}

/** A step whose reply is held back. */
export interface Hold {
  /** Waits until the agent has asked for this step. */
  reached(): Promise<ModelRequest>;
  release(): void;
}

/** A request that was part of a turn. */
export interface ModelRequest {
  body: Body;
  messages: Message[];
  tools: string[];
  /** All its messages, joined. */
  text: string;
}

interface Cue {
  step: Step;
  request?: ModelRequest;
  released?: Promise<void>;
  midway?: boolean;
}

// Sends a stream's events up to the first that holds `text`, and the rest once `released` settles.
async function pausedAfter(response: Response, text: string, released?: Promise<void>): Promise<Response> {
  const events = await response.text();
  const cut = events.indexOf("\n\n", events.indexOf(JSON.stringify(text))) + 2;
  async function* halves() {
    yield new TextEncoder().encode(events.slice(0, cut));
    await released;
    yield new TextEncoder().encode(events.slice(cut));
  }
  return new Response(ReadableStream.from(halves()), response);
}

/** What the model says when its script has run out. */
export const LAST_WORD = "Nothing more to do.";

/** A model on loopback that plays a script, one step for each request of a turn. */
export class MockModel {
  readonly url: string;
  /** The requests of turns, oldest first. */
  readonly requests: ModelRequest[] = [];
  /** The requests for titles, suggestions and the like. They use up no step. */
  readonly asides: ModelRequest[] = [];
  #script: Cue[] = [];
  #holds: Hold[] = [];
  #tasks = new Set<string>();
  #last: Cue | undefined;
  #replies = 0;
  #server: Deno.HttpServer<Deno.NetAddr>;
  #driver: Driver;
  #cwd: string;

  constructor(driver: Driver, cwd: string) {
    this.#driver = driver;
    this.#cwd = cwd;
    this.#server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, (request) => this.#answer(request));
    this.url = `http://127.0.0.1:${this.#server.addr.port}`;
  }

  /** Adds steps to the script. A turn goes on after a tool call, and ends at a step without one. */
  script(...steps: Step[]): void {
    this.#script.push(...steps.map((step) => ({ step })));
  }

  /** Adds a step that keeps the agent working until it is released. With `midway`, its text is streamed before that. */
  hold(step: Step = { say: LAST_WORD }, { midway = false } = {}): Hold {
    const { promise: released, resolve: release } = Promise.withResolvers<void>();
    const isHidden = midway && this.#driver.hidesStream;
    if (isHidden) this.script({ say: step.say, shell: "echo more" });
    const cue: Cue = isHidden ? { step: { say: LAST_WORD }, released } : { step, released, midway };
    this.#script.push(cue);
    const hold = { reached: () => until(() => cue.request, "the held step"), release };
    this.#holds.push(hold);
    return hold;
  }

  /** Drops the steps that were not played and lets go of what is held, as after a refused or interrupted turn. */
  clearScript(): void {
    this.#script = [];
    for (const hold of this.#holds) hold.release();
  }

  /** Ends the repeats of a failure, so that a retry gets the next step. */
  recover(): void {
    this.#last = undefined;
  }

  /** Waits for the first request of a turn that holds `text`. */
  heard(text: string): Promise<ModelRequest> {
    const find = () => this.requests.find((request) => request.text.includes(text));
    return until(find, `a request with ${JSON.stringify(text.slice(0, 80))}`);
  }

  /** Lets go of what is held and stops serving. */
  async close(): Promise<void> {
    this.clearScript();
    await this.#server.shutdown();
  }

  async #answer(http: Request): Promise<Response> {
    const { wire, isAside } = this.#driver;
    const path = new URL(http.url).pathname;
    if (http.method !== "POST" || !wire.generates(path)) return new Response("{}", { status: 404 });
    const body = await http.json();
    const messages = wire.messages(body);
    const request = { body, messages, tools: wire.tools(body), text: messages.map(({ text }) => text).join("\n") };
    const id = String(++this.#replies);
    if (request.tools.length === 0 || isAside?.(messages)) {
      this.asides.push(request);
      return wire.reply({ id, text: "run the tests" }, body, path);
    }
    this.requests.push(request);
    const cue = this.#retried(request) ?? this.#next(request) ?? { step: { say: LAST_WORD } };
    const { step, released, midway } = cue;
    cue.request = request;
    this.#last = cue;
    if (!midway) await released;
    if (step.fail) return wire.failure(step.fail);
    if (step.outage) return Response.json({ error: { code: 503, message: "Overloaded" } }, { status: 503 });
    if (step.limit) return wire.limit(step.limit);
    const response = wire.reply({ id, text: step.say, call: this.#callOf(step) }, body, path);
    return midway ? await pausedAfter(response, step.say ?? "", released) : response;
  }

  #next({ messages }: ModelRequest): Cue | undefined {
    for (const { step } of this.#script) if (step.task) this.#tasks.add(step.task);
    const given = messages.filter(({ role }) => role === "user").map(({ text }) => text).join("\n");
    const task = [...this.#tasks].findLast((each) => given.includes(`do ${each}`));
    const index = this.#script.findIndex(({ step }) => step.task === task);
    return index < 0 ? undefined : this.#script.splice(index, 1)[0];
  }

  // Claude Code tries again after an error, each time with fewer features but no new prompt.
  #retried({ messages }: ModelRequest): Cue | undefined {
    const { step, request } = this.#last ?? {};
    const prompts = messages.filter(({ role, text }) => role === "user" && !text.startsWith("<system-reminder>"));
    const failed = step?.fail ?? step?.limit ?? step?.outage;
    return failed && prompts.every(({ text }) => request?.text.includes(text.trim())) ? this.#last : undefined;
  }

  #callOf({ shell, escalate = false, read, write, edit, ask, call }: Step): ToolCall | undefined {
    const { tools } = this.#driver;
    if (shell) return tools.shell(shell, escalate);
    if (read) return tools.read(resolve(this.#cwd, read));
    if (write) return tools.write(resolve(this.#cwd, write.path), write.content);
    if (edit) return tools.edit(resolve(this.#cwd, edit.path), edit.from, edit.to);
    if (ask) return tools.ask!(ask.question, ask.options.map((label) => ({ label, description: `Go with ${label}` })));
    return call;
  }
}
