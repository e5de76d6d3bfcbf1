import { sleep } from "../../src/platform/timers.ts";
import { Agent, setUp } from "./agent.ts";
import { type Checkout, makeCheckout, recordedFiles } from "./checkout.ts";
import { allWorking } from "./hooks.ts";
import type { Lab } from "./lab.ts";
import type { Options } from "./options.ts";
import { residentMegabytes } from "./processes.ts";
import { figure, type Row } from "./report.ts";
import type { Site } from "./site.ts";
import { growth, median, quantile } from "./stats.ts";
import { USUAL_CALLS } from "./tool_calls.ts";

const AGENTS = 50;
const FILES_EACH = 40;
const CALLS_PER_SECOND = 10;
const MEMORY_SAMPLES = 300;

/** Fifty agents in mid-turn, each in a pane, in one repository. */
interface Herd {
  site: Site;
  daemon: number;
  checkout: Checkout;
  agents: Agent[];
}

/** The hooks' wall time under load against their time on a quiet bus, and the CPU that silent agents cost. */
export async function busyHerd(lab: Lab, { rounds }: Options): Promise<Row[]> {
  const herd = await startHerd(lab);
  const quiet: number[] = [];
  for (let call = 0; call < 2 * rounds; call++) quiet.push(...await useTool(herd, call));
  const busy = await underLoad(herd, 2 * rounds, 6 * rounds);
  const recorded = await recordedFiles(herd.site, herd.checkout);
  const lost = Array.from({ length: 8 * rounds }, (_, call) => fileOf(herd, call)).filter((path) =>
    !recorded.has(path)
  );
  // The daemon looks at a pane only once its agent has been silent for a while.
  await sleep(100 * rounds);
  const share = await herd.site.cpuAtRest(300 * rounds);
  if (!await allWorking(herd.site, AGENTS)) throw new Error("some silent agents no longer count as working");
  // The first half of the quiet calls warms the daemon up.
  const [usual, p99] = [median(quiet.slice(quiet.length / 2)), quantile(busy, 0.99)];
  return [{
    work: `Hook p99 with ${AGENTS} agents and ${CALLS_PER_SECOND} tool calls a second`,
    result: `${figure(p99, "ms")}; ${lost.length} of ${8 * rounds} calls lost`,
    beside: [`quiet median ${figure(usual, "ms")}`],
    targets: [{ value: p99 / usual, atMost: 5, unit: "× quiet" }, { value: lost.length, atMost: 0, unit: "lost" }],
  }, {
    work: `${AGENTS} agents in mid-turn and silent`,
    result: figure(share, "% of a core"),
    beside: [],
    targets: [{ value: share, atMost: 3, unit: "%" }],
  }];
}

/** The memory of the daemon and of one `wait --match` under the same load. */
export async function herdMemory(lab: Lab, { minutes }: Options): Promise<Row[]> {
  const herd = await startHerd(lab);
  const waiter = herd.site.spawn([
    "wait",
    "--id",
    herd.agents[0]!.name,
    "--match",
    "all \\d+ passed",
    "--timeout",
    "0",
  ]);
  const watch = async (pid: number): Promise<number[]> => {
    const series: number[] = [];
    while (series.length < MEMORY_SAMPLES) {
      await sleep(minutes * 60_000 / MEMORY_SAMPLES);
      series.push(residentMegabytes(pid));
    }
    return series;
  };
  const calls = Math.ceil(minutes * 60 * CALLS_PER_SECOND);
  const [daemon, waiting] = await Promise.all([watch(herd.daemon), watch(waiter.pid), underLoad(herd, 0, calls)]);
  const peaks = [Math.max(...daemon), Math.max(...waiting)];
  return [{
    work: `Peak memory of the daemon and of \`wait --match\` in ${figure(minutes, "min")} of that load`,
    result: peaks.map((peak) => figure(peak, "MB")).join("; "),
    beside: [],
    targets: [
      { value: Math.max(...peaks), atMost: 120, unit: "MB" },
      { value: Math.max(growth(daemon), growth(waiting)), atMost: 1.1, unit: "× growth" },
    ],
  }];
}

async function startHerd(lab: Lab): Promise<Herd> {
  const [site, checkout] = [lab.site(), await makeCheckout(lab, AGENTS * FILES_EACH)];
  await setUp(site);
  const daemon = await site.serve();
  const agents: Agent[] = [];
  while (agents.length < AGENTS) agents.push(await Agent.start(site, `agent${agents.length}`, checkout.root));
  if (!await allWorking(site, AGENTS)) throw new Error("some agents were not registered as working");
  return { site, daemon, checkout, agents };
}

/** Starts `count` calls by the clock, however slow the hooks are. Returns the time of each hook. */
async function underLoad(herd: Herd, first: number, count: number): Promise<number[]> {
  const began = performance.now();
  const times = await Promise.all(herd.agents.map(async (_, offset) => {
    const own: number[] = [];
    for (let index = offset; index < count; index += AGENTS) {
      // Each call falls at a random moment of its agent's turn, so that calls collide as independent agents' do.
      const due = (index - offset + Math.random() * Math.min(AGENTS, count - index + offset)) * 1000 / CALLS_PER_SECOND;
      await sleep(Math.max(0, began + due - performance.now()));
      own.push(...await useTool(herd, first + index));
    }
    return own;
  }));
  return times.flat();
}

/** Makes the herd's call number `call`. Returns the times of its two hooks. */
async function useTool(herd: Herd, call: number): Promise<number[]> {
  const tool = USUAL_CALLS[call % USUAL_CALLS.length]!;
  const { before, after } = await herd.agents[call % AGENTS]!.useQuietly(tool(fileOf(herd, call)));
  return [before.ms, after.ms];
}

/** No two agents share a file, and the first 2,000 calls have one each, so a lost call leaves a gap in the record. */
function fileOf({ checkout }: Herd, call: number): string {
  return checkout.file(call % (AGENTS * FILES_EACH));
}
