import { parseArgs } from "node:util";
import { Sandbox } from "../tests/support/sandbox.ts";
import { runScript } from "./lib/run.ts";
import { Arena } from "./torture/arena.ts";
import { readHistory } from "./torture/checker/history.ts";
import { judge, type Verdict } from "./torture/checker/verdict.ts";
import { Dice } from "./torture/dice.ts";
import { torture } from "./torture/run.ts";
import { seatRecipients } from "./torture/talking.ts";

const MAX_SHOWN = 5;
const INTERRUPTED = 130;

function wholeNumber(flag: string, text: string): number {
  if (!/^\d{1,6}$/.test(text)) throw new Error(`--${flag} takes a whole number below a million, not "${text}"`);
  return Number(text);
}

function passes({ violations, unjudged }: Verdict): boolean {
  return violations.length === 0 && unjudged.length === 0;
}

function show(verdict: Verdict, kept: string | undefined): number {
  const { operations, kills, stops, judged, unjudged, violations } = verdict;
  for (const [sort, count] of Object.entries(judged)) console.log(`${String(count).padStart(7)} judged: ${sort}`);
  for (const [kind, all] of Map.groupBy(violations, ({ kind }) => kind)) {
    for (const { detail } of all.slice(0, MAX_SHOWN)) console.log(`${kind}: ${detail}`);
    if (all.length > MAX_SHOWN) console.log(`${kind}: ${all.length - MAX_SHOWN} more`);
  }
  if (unjudged.length > 0) console.log(`the run proves too little, since it has no ${unjudged.join(", no ")}`);
  if (kept) console.log(`the history is in ${kept}`);
  console.log(`torture: ${operations} operations, ${kills} kills, ${stops} stops, ${violations.length} violations`);
  return passes(verdict) ? 0 : 1;
}

/** Gives no verdict if it is interrupted. Either way, it ends every process that it started. */
async function runInSandbox(seed: number, seconds: number, path: string): Promise<Verdict | undefined> {
  const interrupted = Promise.withResolvers<undefined>();
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
    Deno.addSignalListener(signal, () => interrupted.resolve(undefined));
  }
  const arena = new Arena(await Sandbox.create(), path);
  try {
    console.log(`seed ${seed}, ${seconds} s, in ${arena.sandbox.root}`);
    // Not cut short: a tmux server that is only starting could not be ended.
    const recipients = await seatRecipients(arena);
    return await Promise.race([torture(arena, new Dice(seed), recipients, seconds), interrupted.promise]);
  } catch (error) {
    console.log(`the history is in ${path}`);
    throw error;
  } finally {
    await arena.close();
  }
}

await runScript("torture", async () => {
  const text = { type: "string" } as const;
  const { values } = parseArgs({ args: Deno.args, options: { seconds: text, seed: text, history: text, check: text } });
  if (values.check !== undefined) return show(judge(readHistory(values.check)), undefined);
  const seconds = wholeNumber("seconds", values.seconds ?? "60");
  const seed = wholeNumber("seed", values.seed ?? String(Math.floor(Math.random() * 1e6)));
  const path = values.history ?? await Deno.makeTempFile({ prefix: "muxbus-torture-", suffix: ".jsonl" });
  await Deno.writeTextFile(path, "");
  const verdict = await runInSandbox(seed, seconds, path);
  const keep = values.history !== undefined || (verdict !== undefined && !passes(verdict));
  if (!keep) await Deno.remove(path);
  return verdict ? show(verdict, keep ? path : undefined) : INTERRUPTED;
});
