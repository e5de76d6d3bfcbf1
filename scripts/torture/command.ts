// The command line that `torture` and `night` share.
import { parseArgs } from "node:util";
import { Sandbox } from "../../tests/support/sandbox.ts";
import { runScript } from "../lib/run.ts";
import { Arena } from "./arena.ts";
import { type Entry, readHistory } from "./checker/history.ts";
import type { Verdict } from "./checker/verdict.ts";
import { Dice } from "./dice.ts";

const MAX_SHOWN = 5;
const INTERRUPTED = 130;

/** A workload with its faults and its checks. */
export interface Trial<Flag extends string> {
  name: string;
  /** The flags that take a whole number, with their defaults. */
  numbers: Record<Flag | "seconds", number>;
  judge(history: Entry[]): Verdict;
  /** Starts what an interruption must not cut short, such as a tmux server, and returns the rest of the run. */
  prepare(arena: Arena, dice: Dice, numbers: Record<Flag | "seconds", number>): Promise<() => Promise<Verdict>>;
}

/** Runs a trial as this process's arguments say, or judges a history again, and exits. */
export function runTrial<Flag extends string>(trial: Trial<Flag>): Promise<void> {
  return runScript(trial.name, async () => {
    const defaults = { ...trial.numbers, seed: Math.floor(Math.random() * 1e6) };
    const flags = [...Object.keys(defaults), "history", "check"];
    const options = Object.fromEntries(flags.map((flag) => [flag, { type: "string" } as const]));
    const { values } = parseArgs({ args: Deno.args, options });
    if (values.check !== undefined) return show(trial.name, trial.judge(readHistory(values.check)), undefined);
    const numbers = Object.fromEntries(
      Object.entries(defaults).map(([flag, usual]) => [flag, wholeNumber(flag, values[flag] ?? String(usual))]),
    ) as typeof defaults;
    const path = values.history ?? await Deno.makeTempFile({ prefix: `muxbus-${trial.name}-`, suffix: ".jsonl" });
    await Deno.writeTextFile(path, "");
    const verdict = await runInSandbox(trial, numbers, await Deno.realPath(path));
    const keep = values.history !== undefined || (verdict !== undefined && !passes(verdict));
    if (!keep) await Deno.remove(path);
    return verdict ? show(trial.name, verdict, keep ? path : undefined) : INTERRUPTED;
  });
}

function wholeNumber(flag: string, text: string): number {
  if (!/^\d{1,6}$/.test(text)) throw new Error(`--${flag} takes a whole number below a million, not "${text}"`);
  return Number(text);
}

function passes({ violations, unjudged }: Verdict): boolean {
  return violations.length === 0 && unjudged.length === 0;
}

function show(name: string, verdict: Verdict, kept: string | undefined): number {
  const { operations, kills, stops, judged, excused, unjudged, violations } = verdict;
  for (const [sort, count] of Object.entries(judged)) console.log(`${String(count).padStart(7)} judged: ${sort}`);
  for (const [limit, count] of Object.entries(excused)) console.log(`${String(count).padStart(7)} excused: ${limit}`);
  for (const [kind, all] of Map.groupBy(violations, ({ kind }) => kind)) {
    for (const { detail } of all.slice(0, MAX_SHOWN)) console.log(`${kind}: ${detail}`);
    if (all.length > MAX_SHOWN) console.log(`${kind}: ${all.length - MAX_SHOWN} more`);
  }
  if (unjudged.length > 0) console.log(`the run proves too little, since it has no ${unjudged.join(", no ")}`);
  if (kept) console.log(`the history is in ${kept}`);
  console.log(`${name}: ${operations} operations, ${kills} kills, ${stops} stops, ${violations.length} violations`);
  return passes(verdict) ? 0 : 1;
}

/** Gives no verdict if it is interrupted. Either way, it ends every process that it started. */
async function runInSandbox<Flag extends string>(
  trial: Trial<Flag>,
  numbers: Record<Flag | "seconds" | "seed", number>,
  path: string,
): Promise<Verdict | undefined> {
  const interrupted = Promise.withResolvers<undefined>();
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
    Deno.addSignalListener(signal, () => interrupted.resolve(undefined));
  }
  const arena = new Arena(await Sandbox.create(), path);
  try {
    console.log(`seed ${numbers.seed}, ${numbers.seconds} s, in ${arena.sandbox.root}`);
    const run = await trial.prepare(arena, new Dice(numbers.seed), numbers);
    return await Promise.race([run(), interrupted.promise]);
  } catch (error) {
    console.log(`the history is in ${path}`);
    throw error;
  } finally {
    await arena.close();
  }
}
