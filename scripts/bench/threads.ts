import { existsSync } from "node:fs";
import { BODY, seedMessages, tmuxPane } from "./fixtures.ts";
import { type Lab, type RunOptions, Site, type Variant } from "./lab.ts";
import { type Row, timing, versus } from "./report.ts";
import { interleave, median } from "./stats.ts";

const GNU_TIME = "/usr/bin/time";
const VERBS: Record<string, string[]> = {
  post: ["post", "--as", "ada", BODY],
  claim: ["claim", "browser", "--as", "ada", "--ttl", "20m"],
  status: ["status"],
  log: ["log"],
};

type Measures = Map<string, () => Promise<number>>;

/** The thread commands on a store of a thousand messages. */
export async function threadCommands(lab: Lab, rounds: number): Promise<Row[]> {
  const measures: Measures = new Map();
  const pane = await tmuxPane(lab);
  for (const variant of lab.variants) {
    const site = await seeded(lab, variant, 1000);
    addVerbs(measures, variant.name, site);
    measures.set(`pane ${variant.name}`, async () => (await runVerb(site, "post", { env: pane })).ms);
  }
  if (lab.bermuda) {
    const site = new Site(lab, lab.bermuda);
    for (let count = 0; count < 1000; count++) await runVerb(site, "post");
    addVerbs(measures, "bermuda", site);
  }
  const samples = await interleave(measures, rounds);
  return [...Object.keys(VERBS), "pane"].flatMap((verb) =>
    lab.variants.map(({ name }) => {
      const ours = samples.get(`${verb} ${name}`)!;
      const against = verb === "pane"
        ? versus("outside a pane", ours, samples.get(`post ${name}`))
        : versus("bermuda", ours, samples.get(`${verb} bermuda`));
      const work = verb === "pane" ? "`thread post` in a tmux pane" : `\`thread ${verb}\``;
      return { work, subject: name, result: timing(ours), against: [against] };
    })
  );
}

/** The same commands at a million messages against a thousand, in time and in peak memory. */
export async function longHistory(lab: Lab, rounds: number): Promise<Row[]> {
  const [times, peaks]: [Measures, Measures] = [new Map(), new Map()];
  for (const [size, count] of [["short", 1000], ["long", 1_000_000]] as const) {
    const seededSite = await seeded(lab, lab.variants[0]!, count);
    for (const variant of lab.variants) {
      const site = new Site(lab, variant);
      site.env.MUXBUS_HOME = seededSite.directory;
      addVerbs(times, `${size} ${variant.name}`, site);
      for (const verb of existsSync(GNU_TIME) && Deno.build.os === "linux" ? Object.keys(VERBS) : []) {
        const peak = async (): Promise<number> =>
          Number((await runVerb(site, verb, { wrapper: [GNU_TIME, "-f", "%M"] })).stderr.trim().split("\n").at(-1)) /
          1024;
        peaks.set(`${verb} ${size} ${variant.name}`, peak);
      }
    }
  }
  const [timed, weighed] = [await interleave(times, rounds), await interleave(peaks, 3, 0)];
  return Object.keys(VERBS).flatMap((verb) =>
    lab.variants.map(({ name }): Row => {
      const ours = timed.get(`${verb} long ${name}`)!;
      const [long, short] = ["long", "short"].map((size) => weighed.get(`${verb} ${size} ${name}`)).map((each) =>
        each && median(each)
      );
      const memory = {
        name: "memory at 10^3",
        figure: `${short?.toFixed(0)} MB`,
        ratio: long && short && long / short,
        atMost: 1.2,
      };
      const against = [versus("at 10^3", ours, timed.get(`${verb} short ${name}`), 1.15), memory];
      return { work: `\`thread ${verb}\` at 10^6`, subject: name, result: timing(ours), against };
    })
  );
}

async function seeded(lab: Lab, variant: Variant, count: number): Promise<Site> {
  const site = new Site(lab, variant);
  await seedMessages(site, count);
  await site.serve();
  return site;
}

function addVerbs(measures: Measures, name: string, site: Site): void {
  for (const verb of Object.keys(VERBS)) measures.set(`${verb} ${name}`, async () => (await runVerb(site, verb)).ms);
}

/** A claim is released again, outside its time, so that each is a new grant. */
async function runVerb(site: Site, verb: string, options?: RunOptions): ReturnType<Site["run"]> {
  const result = await site.run(["thread", ...VERBS[verb]!], options);
  if (verb === "claim") await site.run(["thread", "release", "browser", "--as", "ada"]);
  return result;
}
