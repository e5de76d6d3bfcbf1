import { EDIT_EVENT, TOOL_EVENT } from "./fixtures.ts";
import { type Lab, Site, type Subject } from "./lab.ts";
import { type Row, timing, versus } from "./report.ts";
import { interleave } from "./stats.ts";

const HERD = 50;

/** One hook call with nothing to deliver, and one before an edit of a free file. Only the first has a target. */
export async function singleHook(lab: Lab, rounds: number): Promise<Row[]> {
  const measures = new Map<string, () => Promise<number>>();
  for (const subject of withHerdlet(lab)) {
    const site = await served(lab, subject);
    measures.set(`tool ${subject.name}`, async () => (await hook(site, "ada")).ms);
    measures.set(`edit ${subject.name}`, async () => (await hook(site, "ada", EDIT_EVENT)).ms);
  }
  const samples = await interleave(measures, rounds);
  const row = (work: string, event: string, { name }: Subject, toHerdlet?: number): Row => {
    const ours = samples.get(`${event} ${name}`)!;
    const against = [versus("herdlet", ours, samples.get(`${event} herdlet`), toHerdlet)];
    return { work, subject: name, result: timing(ours), against };
  };
  return [
    ...lab.variants.map((each) => row("`hook`, nothing new", "tool", each, each.current ? 0.45 : undefined)),
    ...lab.variants.map((each) => row("`hook` before an edit", "edit", each)),
  ];
}

/** Fifty agents' hooks at the same moment. */
export async function manyHooks(lab: Lab, rounds: number): Promise<Row[]> {
  const measures = new Map<string, () => Promise<number>>();
  const lost = new Map<string, number>();
  for (const subject of withHerdlet(lab)) {
    const site = await served(lab, subject);
    measures.set(subject.name, async () => {
      const [since, began] = [Date.now() / 1000, performance.now()];
      await Promise.all(Array.from({ length: HERD }, (_, index) => hook(site, `agent${index}`)));
      const ms = performance.now() - began;
      const agents: { updated: number }[] = JSON.parse((await site.run(["list", "--json"])).stdout);
      lost.set(
        subject.name,
        (lost.get(subject.name) ?? 0) + HERD - agents.filter(({ updated }) => updated >= since).length,
      );
      return ms;
    });
  }
  const samples = await interleave(measures, Math.ceil(rounds / 6), 1);
  return lab.variants.map(({ name, current }) => ({
    work: `${HERD} hooks at once`,
    subject: name,
    result: timing(samples.get(name)!),
    against: [
      versus("herdlet", samples.get(name)!, samples.get("herdlet"), current ? 0.5 : undefined),
      { name: "reports lost", ratio: lost.get(name), atMost: 0 },
    ],
  }));
}

/** Each variant of muxbus, and herdlet if it is there. */
export function withHerdlet(lab: Lab): Subject[] {
  return [...lab.variants, ...lab.herdlet ? [lab.herdlet] : []];
}

/** A site whose daemon runs. */
export async function served(lab: Lab, subject: Subject): Promise<Site> {
  const site = new Site(lab, subject);
  await site.serve();
  return site;
}

function hook(site: Site, id: string, input: string = TOOL_EVENT): ReturnType<Site["run"]> {
  return site.run(["hook"], { input, env: { HERDLET_ID: id } });
}
