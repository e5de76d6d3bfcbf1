import { join } from "node:path";
import { fileName, makeCheckout } from "./checkout.ts";
import { served } from "./hooks.ts";
import type { Lab, Subject, Variant } from "./lab.ts";
import type { Comparison, Row } from "./report.ts";
import { Session, type Tool, tool } from "./session.ts";
import { middleMean } from "./stats.ts";

const FILES = 100_000;
/** The milliseconds of CPU that may be added to a hook call, by the number of files that its agent has read. */
const TARGETS = new Map([[500, 5], [5000, 15]]);
// The record takes only so many paths from one call.
const READ_AT_ONCE = 50;
const WARM_UP = 3;

/** One agent on a bus of its own, with the CPU time of each of its hook calls. */
interface Runner {
  session: Session;
  /** The files that it has read, and one that only it edits. */
  read: string[];
  edited: string;
  tracks: boolean;
  samples: Map<string, number[]>;
}

const TOOLS: Record<string, (runner: Runner, round: number) => Tool> = {
  "a read": ({ read }, round) => tool("Read", { file_path: read[round % read.length]! }),
  "an edit": ({ edited }) => tool("Edit", { file_path: edited, old_string: "let", new_string: "const" }),
  "a command": () => tool("Bash", { command: "npm test 2>&1 | tail -n 20" }),
};
const USUAL = Object.keys(TOOLS).flatMap((name) => [`before ${name}`, `after ${name}`]);
const [PROMPT, GIT] = ["at a prompt", "before `git stash`"];

/** The CPU time that following files adds to a hook call, against `collisions = "off"` and against an older build. */
export async function trackedFiles(lab: Lab, rounds: number): Promise<Row[]> {
  const root = await makeCheckout(lab, FILES);
  const runners: Runner[] = [];
  const start = async (subject: Subject, tracked: number): Promise<Runner> => {
    runners.push(await startRunner(lab, subject, { root, tracked, number: runners.length }));
    return runners.at(-1)!;
  };
  const trials: { variant: Variant; tracked: number; on: Runner; off: Runner; older?: Runner }[] = [];
  for (const variant of lab.variants) {
    const [off, older] = [await start(variant, 0), variant.baseline && await start(variant.baseline, 0)];
    for (const tracked of TARGETS.keys()) {
      trials.push({ variant, tracked, on: await start(variant, tracked), off, older });
    }
  }
  for (let round = 0; round < WARM_UP + Math.ceil(rounds / 2); round++) {
    await playRound(runners, round);
    runners.push(runners.shift()!);
  }
  return trials.flatMap(({ variant, tracked, on, off, older }) => {
    const row = (name: string, calls: string[], target?: number): Row => ({
      work: `${tracked} files, ${name}`,
      subject: variant.name,
      result: `${middleMean(cpuOf(on, calls)).toFixed(1)} ms of CPU`,
      against: [added("off", on, off, calls, target), added("baseline", on, older, calls, target)],
    });
    return [
      row("mean of six", USUAL, TARGETS.get(tracked)),
      ...[...USUAL, PROMPT, GIT].map((call) => row(call, [call])),
    ];
  });
}

/** An agent in mid-turn that has read `tracked` files, beside another with uncommitted work. With 0, tracking is off. */
async function startRunner(
  lab: Lab,
  subject: Subject,
  { root, tracked, number }: { root: string; tracked: number; number: number },
): Promise<Runner> {
  const site = await served(lab, subject);
  // Both modes get a file, so that the cost of parsing it does not count for one of them.
  Deno.writeTextFileSync(join(site.directory, "config.toml"), `collisions = "${tracked ? "deny" : "off"}"\n`);
  const [ada, bob] = [new Session(site, "ada", root), new Session(site, "bob", root)];
  for (const session of [ada, bob]) {
    await session.hook("SessionStart", { source: "startup" });
    await session.hook("UserPromptSubmit", { prompt: "begin" });
  }
  const [edited = "", bobs = ""] = [1, 2].map((offset) => join(root, fileName(20 * number + offset)));
  await bob.use(tool("Edit", { file_path: bobs }), () => append(bobs));
  const count = tracked || READ_AT_ONCE;
  const read = Array.from({ length: count }, (_, index) => join(root, fileName(index * FILES / count)));
  for (let from = 0; from < count; from += READ_AT_ONCE) {
    await ada.use(tool("Bash", { command: `cat ${read.slice(from, from + READ_AT_ONCE).join(" ")}` }));
  }
  if (tracked) {
    const known: { readers: unknown[] }[] = JSON.parse((await site.run(["who", "--json", root])).stdout);
    const recorded = known.filter(({ readers }) => readers.length > 0).length;
    if (recorded < tracked) throw new Error(`only ${recorded} of ${tracked} reads were recorded`);
  }
  return { session: ada, read, edited, tracks: tracked > 0, samples: new Map() };
}

/** Every runner makes one call before any makes the next, so that whatever else the machine does falls on all alike. */
async function playRound(runners: Runner[], round: number): Promise<void> {
  const measure = async (name: string, event: string, fields: (index: number) => object): Promise<void> => {
    for (const [index, { session, samples, tracks }] of runners.entries()) {
      const { reply, cpu } = await session.hook(event, fields(index));
      const denies = name === GIT && tracks;
      if (denies ? !reply.includes('"deny"') : round > 0 && reply) throw new Error(`${name}, the reply was: ${reply}`);
      if (round >= WARM_UP) samples.set(name, [...samples.get(name) ?? [], cpu]);
    }
  };
  await measure(PROMPT, "UserPromptSubmit", () => ({ prompt: "go on" }));
  for (const [name, make] of Object.entries(TOOLS)) {
    const calls = runners.map((runner) => make(runner, round));
    await measure(`before ${name}`, "PreToolUse", (index) => calls[index]!);
    if (calls[0]!.tool_name === "Edit") runners.forEach(({ edited }) => append(edited));
    await measure(`after ${name}`, "PostToolUse", (index) => calls[index]!);
  }
  await measure(GIT, "PreToolUse", () => tool("Bash", { command: "git stash" }));
}

function append(path: string): void {
  Deno.writeTextFileSync(path, "// changed\n", { append: true });
}

/** For each round, the mean CPU time of `calls`. */
function cpuOf({ samples }: Runner, calls: string[]): number[] {
  const series = calls.map((call) => samples.get(call)!);
  return series[0]!.map((_, round) => series.reduce((sum, values) => sum + values[round]!, 0) / calls.length);
}

/** How much more CPU `ours` used than `theirs`, round by round. */
function added(name: string, ours: Runner, theirs: Runner | undefined, calls: string[], atMost?: number): Comparison {
  if (!theirs) return { name };
  const base = cpuOf(theirs, calls);
  const addedMs = middleMean(cpuOf(ours, calls).map((cpu, round) => cpu - base[round]!));
  return { name, figure: `${middleMean(base).toFixed(1)} ms`, addedMs, atMost };
}
