import { join } from "node:path";
import { stateDir } from "../../src/platform/state_dir.ts";
import { Agent, setUp } from "./agent.ts";
import { type Checkout, makeCheckout, recordedFiles } from "./checkout.ts";
import { toolCallCpu, WORKING_SET } from "./hooks.ts";
import type { Lab } from "./lab.ts";
import type { Options } from "./options.ts";
import { figure, type Row } from "./report.ts";
import { interleave, mean, type Measures } from "./stats.ts";
import { edit, shell } from "./tool_calls.ts";

const FILES = 100_000;
// Every twentieth file is of a usual size, and only those are read.
const STEP = 20;
/** The milliseconds of CPU that may be added to a hook call, by the number of files that its agent has read. */
const TARGETS = new Map([[500, 5], [5000, 15]]);
// The record takes only so many paths from one call.
const READ_AT_ONCE = 50;
const BATCHES = 5;
const HOOKS_PER_CALL = 2;

/** The CPU time that following files adds to a hook call, against `collisions = "off"`. */
export async function followedFiles(lab: Lab, { rounds }: Options): Promise<Row[]> {
  const checkout = await makeCheckout(lab, FILES, STEP);
  const measures: Measures = new Map();
  for (const [number, followed] of [0, ...TARGETS.keys()].entries()) {
    const agent = await startReader(lab, checkout, followed);
    // Each agent edits files that no other has read, so that none has news.
    const own = (index: number): string => checkout.file(index * STEP + 1 + number);
    for (let index = 0; index < WORKING_SET; index++) Deno.copyFileSync(checkout.file(0), own(index));
    measures.set(String(followed), toolCallCpu(agent, own, Math.ceil(rounds / 5)));
  }
  const samples = await interleave(measures, BATCHES, 1);
  const perHook = (followed: number): number => mean(samples.get(String(followed))) / HOOKS_PER_CALL;
  const targets = [...TARGETS].map(([count, atMost]) => ({ value: perHook(count) - perHook(0), atMost, unit: "ms" }));
  return [{
    work: "CPU that following 500 and 5,000 files adds to a hook",
    result: targets.map(({ value }) => figure(value, "ms")).join("; "),
    beside: [`a hook with it off ${figure(perHook(0), "ms")}`],
    targets,
  }];
}

/** An agent in mid-turn that has read `followed` files, beside another with uncommitted work. With 0, following is off. */
async function startReader(lab: Lab, checkout: Checkout, followed: number): Promise<Agent> {
  const site = lab.site();
  await setUp(site);
  // Both modes get a file, so that the cost of parsing it does not count for one of them.
  Deno.mkdirSync(stateDir(site.env), { recursive: true, mode: 0o700 });
  Deno.writeTextFileSync(join(stateDir(site.env), "config.toml"), `collisions = "${followed ? "deny" : "off"}"\n`);
  await site.serve();
  const [ada, bob] = [await Agent.start(site, "ada", checkout.root), await Agent.start(site, "bob", checkout.root)];
  await bob.use(edit(checkout.file(FILES - 1 - followed)));
  const paths = Array.from({ length: followed }, (_, index) => checkout.file(index * FILES / followed));
  for (let from = 0; from < followed; from += READ_AT_ONCE) {
    await ada.use(shell(`cat ${paths.slice(from, from + READ_AT_ONCE).join(" ")}`));
  }
  const recorded = await recordedFiles(site, checkout);
  const missing = paths.filter((path) => !recorded.has(path)).length;
  if (missing > 0) throw new Error(`${missing} of ${followed} reads were not recorded`);
  if (!followed && recorded.size > 0) throw new Error("files were followed though that was switched off");
  return ada;
}
