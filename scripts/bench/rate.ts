import { Client } from "../../src/client/client.ts";
import type { Lab } from "./lab.ts";
import type { Options } from "./options.ts";
import { figure, type Row } from "./report.ts";
import type { Site } from "./site.ts";
import { interleave, type Measures, median } from "./stats.ts";

const [CLIENTS, AGENTS] = [16, 100];
const BURST_MS = 1000;

/** Acknowledged reports a second over the socket. */
export async function reportRate(lab: Lab, { rounds }: Options): Promise<Row[]> {
  const measures: Measures = new Map();
  for (const subject of [lab.muxbus, ...lab.peers("herdlet", "baseline")]) {
    const site = lab.site(subject);
    await site.serve();
    measures.set(subject.name, () => sendReports(site));
  }
  const samples = await interleave(measures, Math.ceil(rounds / 10), 1);
  const rate = (name: string): number => median(samples.get(name));
  return [{
    work: `State reports from ${CLIENTS} clients of the socket`,
    result: figure(rate(lab.muxbus.name), "/s"),
    beside: ["herdlet", "baseline"].map((name) => `${name} ${figure(rate(name), "/s")}`),
    targets: [{ value: rate(lab.muxbus.name) / rate("baseline"), atLeast: 1, unit: "× baseline" }],
  }];
}

/** Each client sends its next report once its last is acknowledged. Returns their rate. */
async function sendReports(site: Site): Promise<number> {
  const began = performance.now();
  let count = 0;
  await Promise.all(Array.from({ length: CLIENTS }, async () => {
    const client = (await Client.connect(site.socket))!;
    while (performance.now() - began < BURST_MS) {
      const report = { id: `agent${count++ % AGENTS}`, state: "working", message: `step ${count}` };
      await client.request("agent.report", report, Infinity);
    }
    client.close();
  }));
  return count / (performance.now() - began) * 1000;
}
