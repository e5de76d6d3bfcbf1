import { readPolicy } from "../../src/agents/registry/policy.ts";
import { applyReport } from "../../src/agents/registry/records.ts";
import { Client } from "../../src/client/client.ts";
import { sleep } from "../../src/platform/timers.ts";
import type { Store } from "../../src/store/store.ts";
import { storeOf } from "./fixtures.ts";
import { served } from "./hooks.ts";
import { type Lab, Site } from "./lab.ts";
import { type Row, timing, versus } from "./report.ts";
import { interleave } from "./stats.ts";

const WAITERS = 100;
// bermuda looks at a held lease this often.
const POLL_MS = 250;
const GOLDEN_RATIO = (1 + Math.sqrt(5)) / 2;

/** From the moment that `release` says it has released to the moment that the queued `claim` says it has claimed. */
export async function handOver(lab: Lab, rounds: number): Promise<Row[]> {
  const measures = new Map<string, () => Promise<number>>();
  for (const subject of [...lab.variants, ...lab.bermuda ? [lab.bermuda] : []]) {
    const site = subject === lab.bermuda ? new Site(lab, subject) : await served(lab, subject);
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
  const samples = await interleave(measures, rounds, 1);
  return lab.variants.map(({ name }) => ({
    work: "lease hand-over",
    subject: name,
    result: timing(samples.get(name)!),
    against: [versus("bermuda", samples.get(name)!, samples.get("bermuda"), 1 / 15)],
  }));
}

/** From a commit in another process to its waiter's answer, with a hundred waiters of each sort. */
export async function wakeUps(lab: Lab, rounds: number): Promise<Row[]> {
  const rows: Row[] = [];
  for (const variant of lab.variants) {
    const site = await served(lab, variant);
    const store = storeOf(lab, site);
    const sorts = {
      "100 socket waiters, all woken": await wakeSocketWaiters(site, store, Math.ceil(rounds / 3)),
      "100 `wait` processes, one woken": await wakeProcesses(site, store, rounds),
    };
    for (const [work, samples] of Object.entries(sorts)) {
      rows.push({ work, subject: variant.name, result: timing(samples), against: [] });
    }
    await lab.clear();
  }
  return rows;
}

async function wakeSocketWaiters(site: Site, store: Store, rounds: number): Promise<number[]> {
  const clients = await Promise.all(Array.from({ length: WAITERS }, () => Client.connect(site.socket)));
  const samples: number[] = [];
  for (let round = -3; round < rounds; round++) {
    const state = `round${round}`;
    const woken = clients.map((client) => client!.request("wait", { id: "ada", state }).then(() => performance.now()));
    await sleep(200);
    const committed = await commit(store, "ada", state);
    const times = await Promise.all(woken);
    if (round >= 0) samples.push(...times.map((time) => time - committed));
  }
  for (const client of clients) client!.close();
  return samples;
}

async function wakeProcesses(site: Site, store: Store, rounds: number): Promise<number[]> {
  const start = (index: number): Promise<number> =>
    firstWords(site.spawn(["wait", "--id", `w${index}`, "--state", "done"])).catch(() => NaN);
  const waiting: Promise<number>[] = [];
  for (let index = 0; index < WAITERS; index++, await sleep(60)) waiting.push(start(index));
  await sleep(2000);
  const samples: number[] = [];
  for (let index = 0; index < rounds; index++) {
    const committed = await commit(store, `w${index}`, "done");
    samples.push(await waiting[index]! - committed);
    waiting.push(start(WAITERS + index));
    await sleep(300);
  }
  return samples;
}

async function commit(store: Store, id: string, state: string): Promise<number> {
  await store.transact((tx) => applyReport(tx, { id, state }, readPolicy({})));
  return performance.now();
}

/** When a process first printed on stdout. Resolves once it has ended, which it must do with success. */
async function firstWords(child: Deno.ChildProcess): Promise<number> {
  let at: number | undefined;
  for await (const _chunk of child.stdout) at ??= performance.now();
  const complaint = await new Response(child.stderr).text();
  if (at === undefined || !(await child.status).success) throw new Error(`a measured command failed: ${complaint}`);
  return at;
}
