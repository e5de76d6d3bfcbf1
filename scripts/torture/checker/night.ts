import { entriesOf, type Entry, type Stop } from "./history.ts";
import type { Call, Errand, HookRun, Span } from "./night_history.ts";
import { undisturbed } from "./wakes.ts";

// A hook gives up after the first of these, or after the second if a stopped process has the store locked.
const HOOK_DEADLINE_MS = 8000;
const LOCKED_OUT_MS = 3000;
/** How long a process may run on after its agent has died. */
export const ORPHAN_MS: number = 15_000;

/** The documented limits by which the checks excuse a fault. docs/torture.md says where each is stated. */
export const LIMITS = {
  sameMoment: "a file changed after the call that replaced it had been judged",
  sharedWrite: "two calls wrote one file at once, and one had not ended",
  secondTry: "a command that is denied once passed the second time",
  formerLife: "a resumed agent was denied for a claim of its earlier life",
  gaveUp: "a hook gave up on a store that did not answer",
  unheard: "an agent died between its hook's commit and the reply",
  unconfirmed: "a mention is unconfirmed",
  atMostOnce: "the daemon was killed as it was about to notify",
} as const;

/** One of the {@link LIMITS}. */
export type Limit = keyof typeof LIMITS;

/** Gathers what one check finds. */
export class Tally<Sort extends string> {
  readonly judged: Record<Sort, number>;
  readonly excused: Record<string, number> = {};
  readonly violations: string[] = [];

  constructor(sorts: Sort[]) {
    this.judged = Object.fromEntries(sorts.map((sort) => [sort, 0])) as Record<Sort, number>;
  }

  /** Notes a fault, which is a violation unless a limit covers it. */
  fault(detail: string, limit?: Limit): void {
    if (limit) this.excused[LIMITS[limit]] = (this.excused[LIMITS[limit]] ?? 0) + 1;
    else this.violations.push(detail);
  }
}

/** A night's history, with the last word on each span, in the order in which the spans began. */
export class Night {
  readonly history: Entry[];
  readonly hooks: HookRun[];
  readonly errands: Errand[];
  readonly calls: Map<string, Call>;
  readonly #stops: Stop[];
  readonly #byAgent: Map<string, HookRun[]>;
  readonly #byCall: Map<string | undefined, HookRun[]>;

  constructor(history: Entry[]) {
    this.history = history;
    this.hooks = [...byId(entriesOf(history, "event")).values()];
    this.errands = [...byId(entriesOf(history, "errand")).values()];
    this.calls = byId(entriesOf(history, "call"));
    this.#stops = entriesOf(history, "stop");
    this.#byAgent = Map.groupBy(this.hooks, ({ agent }) => agent);
    this.#byCall = Map.groupBy(this.hooks, ({ call }) => call);
  }

  /** The hooks of an agent. */
  hooksOf(agent: string): HookRun[] {
    return this.#byAgent.get(agent) ?? [];
  }

  /** The hook of an event of a tool call. */
  hookAt(call: string, event: "PreToolUse" | "PostToolUse"): HookRun | undefined {
    return this.#byCall.get(call)?.find((hook) => hook.event === event);
  }

  /** The runs of `muxbus thread VERB`. */
  threadErrands(...verbs: string[]): Errand[] {
    return this.errands.filter(({ args }) => args[0] === "thread" && verbs.includes(args[1]!));
  }

  /** Whether some process was stopped during a span. */
  wasDisturbed(start: number, end: number): boolean {
    return undisturbed(start, end, this.#stops) < end - start;
  }

  /** The limit by which a hook may have left its work undone, or its agent may have missed the reply. */
  doubtAbout({ start, end, error }: HookRun): "unheard" | "gaveUp" | undefined {
    if (end === undefined || error !== undefined) return "unheard";
    const isLate = end - start >= HOOK_DEADLINE_MS || (end - start >= LOCKED_OUT_MS && this.wasDisturbed(start, end));
    return isLate ? "gaveUp" : undefined;
  }

  /** Whether a hook was certain to bring all the news of one sort. `more` matches its words for what it left out. */
  broughtAll(hook: HookRun, more: RegExp): boolean {
    const bringsNews = hook.event === "UserPromptSubmit" || hook.event === "PostToolUse";
    return bringsNews && !this.doubtAbout(hook) && !more.test(hook.context ?? "");
  }

  /** The limit by which an agent may have missed news that was there at some time from `from` to `to`. */
  mayHaveMissed(agent: string, from: number, to: number): Limit | undefined {
    const doubts = this.hooksOf(agent).filter(({ start, end = start + ORPHAN_MS }) => start <= to && end >= from);
    // A hook that gives up has committed nothing, and leaves the news for the next.
    return doubts.some((hook) => hook.event !== "PreToolUse" && this.doubtAbout(hook) === "unheard")
      ? "unheard"
      : undefined;
  }
}

/** The milliseconds that an errand's `--ttl` gives in seconds, or Infinity. */
export function ttlOf({ args }: Errand): number {
  return args.includes("--ttl") ? parseInt(args[args.indexOf("--ttl") + 1]!) * 1000 : Infinity;
}

function byId<T extends Span>(spans: T[]): Map<string, T> {
  return new Map(spans.map((span) => [span.id, span]));
}
