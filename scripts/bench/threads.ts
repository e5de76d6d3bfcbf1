import { stateDir } from "../../src/platform/state_dir.ts";
import { openStore } from "../../src/store/store.ts";
import { requireThread } from "../../src/threads/catalog.ts";
import { appendMessage } from "../../src/threads/messages.ts";
import { GLOBAL } from "../../src/threads/thread.ts";
import { run } from "../lib/run.ts";
import type { Lab } from "./lab.ts";
import type { Options } from "./options.ts";
import { figure, type Row } from "./report.ts";
import type { Site } from "./site.ts";
import { interleave, mean, type Measures, median } from "./stats.ts";

const [SHORT, LONG] = [1000, 1_000_000];
const BATCH = 900;
const BODY = "the staging database was reset, so run the seed script before the tests";
const POST = ["thread", "post", "--as", "ada", BODY];
const COMMANDS = [
  POST,
  ["thread", "claim", "browser", "--as", "ada", "--ttl", "20m"],
  ["thread", "release", "browser", "--as", "ada"],
  ["thread", "status"],
  ["thread", "log"],
];

/** The mean time of five small commands, on a store of a thousand messages and on one of a million. */
export async function threadCommands(lab: Lab, { rounds }: Options): Promise<Row[]> {
  const [short, long] = [await seeded(lab.site(), SHORT), await seeded(lab.site(), LONG)];
  const sites = new Map([["short", short], ["long", long]]);
  for (const baseline of lab.peers("baseline")) {
    sites.set("baseline", lab.site(baseline));
    await run("cp", ["-a", stateDir(long.env), stateDir(sites.get("baseline")!.env)]);
  }
  for (const site of sites.values()) await site.serve();
  for (const bermuda of lab.peers("bermuda")) {
    sites.set("bermuda", lab.site(bermuda));
    for (let count = 0; count < SHORT; count++) await sites.get("bermuda")!.run(POST);
  }
  const measures: Measures = new Map([...sites].map(([name, site]) => [name, () => runCommands(site)]));
  const samples = await interleave(measures, Math.ceil(rounds / 3), 1);
  const ms = (name: string): number => median(samples.get(name));
  return [{
    work: "A small command, with 1,000 messages",
    result: figure(ms("short"), "ms"),
    beside: [`bermuda ${figure(ms("bermuda"), "ms")}`],
    targets: [],
  }, {
    work: "The same with 1,000,000",
    result: figure(ms("long"), "ms"),
    beside: [`baseline ${figure(ms("baseline"), "ms")}`],
    targets: [{ value: ms("long") / ms("baseline"), atMost: 1, unit: "× baseline" }],
  }];
}

async function runCommands(site: Site): Promise<number> {
  const times: number[] = [];
  for (const command of COMMANDS) times.push((await site.run(command)).ms);
  return mean(times);
}

/** Writes `count` recent messages into a site's `global`: one event in ten, and the rest notes. */
async function seeded(site: Site, count: number): Promise<Site> {
  const store = openStore(site.env);
  const by = { name: "seed", job: "", run: "", pid: "1" };
  for (let written = 0; written < count; written += BATCH) {
    await store.transact(async (tx) => {
      for (let index = written; index < Math.min(written + BATCH, count); index++) {
        appendMessage(tx, await requireThread(tx, GLOBAL), { kind: index % 10 ? "note" : "event", by, body: BODY });
      }
    });
  }
  store.close();
  return site;
}
