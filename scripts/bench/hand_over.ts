import { sleep } from "../../src/platform/timers.ts";
import type { Lab } from "./lab.ts";
import type { Options } from "./options.ts";
import { figure, type Row } from "./report.ts";
import { interleave, type Measures, median } from "./stats.ts";

// bermuda looks at a held lease this often.
const POLL_MS = 250;
const GOLDEN_RATIO = (1 + Math.sqrt(5)) / 2;

/** From the moment that `release` says it has released to the moment that the queued `claim` says it has claimed. */
export async function handOver(lab: Lab, { rounds }: Options): Promise<Row[]> {
  const measures: Measures = new Map();
  for (const subject of [lab.muxbus, ...lab.peers("bermuda", "baseline")]) {
    const site = lab.site(subject);
    if (subject.command === "muxbus") await site.serve();
    let [holder, waiter, turns] = ["ada", "bob", 0];
    await site.run(["thread", "claim", "browser", "--as", holder]);
    measures.set(subject.name, async () => {
      const waiting = site.spawn(["thread", "claim", "browser", "--as", waiter, "--wait", "1m"]);
      // The releases fall evenly over a peer's polling period. Random ones would leave its median to chance.
      await sleep(300 + (turns++ * GOLDEN_RATIO % 1) * POLL_MS);
      const releasing = site.spawn(["thread", "release", "browser", "--as", holder]);
      const [released, claimed] = await Promise.all([firstWords(releasing), firstWords(waiting)]);
      [holder, waiter] = [waiter, holder];
      return Math.max(0, claimed - released);
    });
  }
  const samples = await interleave(measures, Math.ceil(rounds / 2.5), 1);
  const ms = (name: string): number => median(samples.get(name));
  return [{
    work: "Handing a lease to its waiter",
    result: figure(ms(lab.muxbus.name), "ms"),
    beside: ["bermuda", "baseline"].map((name) => `${name} ${figure(ms(name), "ms")}`),
    targets: [{ value: ms(lab.muxbus.name) / ms("baseline"), atMost: 1, unit: "× baseline" }],
  }];
}

/** When a process first printed on stdout. Resolves once it has ended, which it must do with success. */
async function firstWords(child: Deno.ChildProcess): Promise<number> {
  let at: number | undefined;
  for await (const _chunk of child.stdout) at ??= performance.now();
  const complaint = await new Response(child.stderr).text();
  if (at === undefined || !(await child.status).success) throw new Error(`a measured command failed: ${complaint}`);
  return at;
}
