import { sleep } from "../../src/platform/timers.ts";
import { Agent, setUp } from "./agent.ts";
import { type Checkout, makeCheckout } from "./checkout.ts";
import type { Lab } from "./lab.ts";
import type { Options } from "./options.ts";
import { figure, type Row } from "./report.ts";
import { type Site, until } from "./site.ts";
import { interleave, type Measures, median } from "./stats.ts";
import { edit } from "./tool_calls.ts";

// The most resources that one claim takes.
const AT_ONCE = 32;
const [FEW, MANY] = [20, 2000];
const [WAITERS, CLAIMED] = [10, 200];

/** The CPU that ten queued claims cost, among two hundred claimed files. */
export async function queuedClaims(lab: Lab, { rounds }: Options): Promise<Row[]> {
  const checkout = await makeCheckout(lab, CLAIMED);
  const site = lab.site();
  await site.serve();
  await claimFiles(site, checkout, CLAIMED);
  const waiters = resources(checkout, 0, WAITERS).map((resource, index) =>
    site.spawn(["thread", "claim", resource, "--as", `waiter${index}`, "--wait", "1h"])
  );
  const allQueued = async (): Promise<boolean> => {
    const { stdout } = await site.run(["thread", "status", "--json"]);
    return waiters.every((_, index) => stdout.includes(`waiter${index}`));
  };
  await until("the waiters to queue", allQueued);
  await sleep(20 * rounds);
  const share = await site.cpuAtRest(200 * rounds);
  if (!await allQueued()) throw new Error("a waiter left the queue");
  return [{
    work: `${WAITERS} waiters among ${CLAIMED} file claims`,
    result: figure(share, "% of a core"),
    beside: [],
    targets: [{ value: share, atMost: 5, unit: "%" }],
  }];
}

/** A claim of 32 free paths, and the hook before an edit of a free file, with many files claimed and with few. */
export async function manyClaims(lab: Lab, { rounds }: Options): Promise<Row[]> {
  const [claims, edits]: [Measures, Measures] = [new Map(), new Map()];
  for (const held of [FEW, MANY]) {
    const [site, checkout] = [lab.site(), await makeCheckout(lab, MANY + AT_ONCE + 1)];
    await setUp(site);
    await site.serve();
    await claimFiles(site, checkout, held);
    const agent = await Agent.start(site, "ada", checkout.root);
    const refused = await agent.use({ ...edit(checkout.file(0)), perform: () => ({}) });
    if (!refused.before.output.includes('"deny"')) throw new Error("the hook let an edit of a claimed file pass");
    const free = resources(checkout, MANY, MANY + AT_ONCE);
    claims.set(String(held), async () => {
      const { ms } = await site.run(["thread", "claim", ...free, "--as", "bob", "--ttl", "1h"]);
      await site.run(["thread", "release", ...free, "--as", "bob"]);
      return ms;
    });
    edits.set(String(held), async () => (await agent.use(edit(checkout.file(MANY + AT_ONCE)))).before.ms);
  }
  const samples = [
    await interleave(claims, Math.ceil(rounds / 5), 1),
    await interleave(edits, rounds, Math.ceil(rounds / 4)),
  ];
  const times = (held: number): number[] => samples.map((each) => median(each.get(String(held))));
  const shown = (held: number): string => times(held).map((ms) => figure(ms, "ms")).join("; ");
  return [{
    work: `Claiming ${AT_ONCE} paths, and the hook before an edit, with 2,000 held`,
    result: shown(MANY),
    beside: [`with ${FEW} held ${shown(FEW)}`],
    targets: times(MANY).map((ms, index) => ({ value: ms / times(FEW)[index]!, atMost: 2, unit: "×" })),
  }];
}

/** Has others claim the first `count` files. */
async function claimFiles(site: Site, checkout: Checkout, count: number): Promise<void> {
  for (let from = 0; from < count; from += AT_ONCE) {
    const paths = resources(checkout, from, Math.min(from + AT_ONCE, count));
    await site.run(["thread", "claim", ...paths, "--as", `holder${from}`, "--ttl", "1h"]);
  }
}

function resources({ file }: Checkout, from: number, to: number): string[] {
  return Array.from({ length: to - from }, (_, index) => `path:${file(from + index)}`);
}
