import { Client } from "../../src/client/client.ts";
import { sleep } from "../../src/platform/timers.ts";
import { tmuxPane } from "./fixtures.ts";
import { served, withHerdlet } from "./hooks.ts";
import { type Lab, Site, type Variant } from "./lab.ts";
import type { Row } from "./report.ts";
import { interleave, median } from "./stats.ts";

const [CLIENTS, AGENTS] = [16, 100];
const IDLE_MS = 30_000;
const TICKS_PER_SECOND = 100;

/** Acknowledged reports a second over the socket. */
export async function reportRate(lab: Lab, rounds: number): Promise<Row[]> {
  const measures = new Map<string, () => Promise<number>>();
  for (const subject of withHerdlet(lab)) {
    const site = await served(lab, subject);
    measures.set(subject.name, async () => {
      const began = performance.now();
      const count = await sendReports(site, () => performance.now() - began < 2000);
      return count / (performance.now() - began) * 1000;
    });
  }
  const samples = await interleave(measures, Math.ceil(rounds / 6), 1);
  const theirs = lab.herdlet && median(samples.get("herdlet")!);
  return lab.variants.map(({ name }) => {
    const ours = median(samples.get(name)!);
    const against = [{
      name: "herdlet",
      figure: `${theirs?.toFixed(0)}/s`,
      ratio: theirs && ours / theirs,
      atLeast: 8,
    }];
    return { work: `\`agent.report\`, ${CLIENTS} clients`, subject: name, result: `${ours.toFixed(0)}/s`, against };
  });
}

/** The CPU that an idle daemon and its children take, and its memory over a hundred thousand reports. Linux only. */
export async function idleDaemon(lab: Lab): Promise<Row[]> {
  if (Deno.build.os !== "linux") {
    return [{ work: "idle daemon", subject: "", result: "not run", against: [{ name: "/proc" }] }];
  }
  const pane = await tmuxPane(lab);
  const start = async (variant: Variant, leased: boolean): Promise<{ site: Site; pid: number }> => {
    const site = new Site(lab, variant);
    const { pid } = await site.serve();
    await sendReports(site, (count) => count < AGENTS);
    // A window's thread gives the daemon a tmux server to keep an eye on, and a running `with` a process.
    await site.run(["thread", "post", "--as", "ada", "hello"], { env: pane });
    if (leased) site.spawn(["thread", "with", "browser", "--as", "ada", "--ttl", "1h", "--", "sleep", "45"]);
    return { site, pid };
  };
  const daemons = await Promise.all(lab.variants.flatMap((variant) => [start(variant, false), start(variant, true)]));
  await sleep(10_000);
  const before = daemons.map(({ pid }) => cpuSeconds(pid));
  await sleep(IDLE_MS);
  const shares = daemons.map(({ pid }, index) => (cpuSeconds(pid) - before[index]!) / IDLE_MS * 1000 * 100);
  const rows: Row[] = [];
  for (const [index, { name }] of lab.variants.entries()) {
    const [{ site, pid }, share, leasedShare] = [daemons[2 * index]!, shares[2 * index]!, shares[2 * index + 1]!];
    const resident: number[] = [];
    for (let step = 0; step < 10; step++) {
      await sendReports(site, (count) => count < 10_000);
      resident.push(residentMegabytes(pid));
    }
    const [early, late] = [Math.max(...resident.slice(0, 5)), Math.max(...resident.slice(5))];
    rows.push({
      work: `idle daemon, ${AGENTS} agents`,
      subject: name,
      result: `${share.toFixed(2)}% of a core`,
      against: [{ name: "0.5% of a core", ratio: share / 0.5, atMost: 1 }],
    }, {
      work: "the same, while a `with` runs",
      subject: name,
      result: `${leasedShare.toFixed(2)}% of a core`,
      against: [{ name: "0.5% of a core", ratio: leasedShare / 0.5 }],
    }, {
      work: "memory over 10^5 reports",
      subject: name,
      result: `${late.toFixed(0)} MB at most in the second half`,
      against: [{ name: "first half", figure: `${early.toFixed(0)} MB`, ratio: late / early, atMost: 1.1 }],
    });
  }
  return rows;
}

/** Each client sends its next report once its last is acknowledged. Returns how many were. */
async function sendReports(site: Site, goOn: (count: number) => boolean): Promise<number> {
  let count = 0;
  await Promise.all(Array.from({ length: CLIENTS }, async () => {
    const client = (await Client.connect(site.socket))!;
    while (goOn(count)) {
      const report = { id: `agent${count++ % AGENTS}`, state: "working", message: `step ${count}` };
      await client.request("agent.report", report, Infinity);
    }
    client.close();
  }));
  return count;
}

function cpuSeconds(pid: number): number {
  const fields = Deno.readTextFileSync(`/proc/${pid}/stat`).split(") ")[1]!.split(" ");
  return fields.slice(11, 15).reduce((sum, ticks) => sum + Number(ticks), 0) / TICKS_PER_SECOND;
}

function residentMegabytes(pid: number): number {
  return Number(/VmRSS:\s*(\d+)/.exec(Deno.readTextFileSync(`/proc/${pid}/status`))![1]) / 1024;
}
