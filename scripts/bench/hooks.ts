import { startingPath } from "../../src/client/daemon_info.ts";
import { stateDir } from "../../src/platform/state_dir.ts";
import { isListening } from "../../src/platform/unix_socket.ts";
import { Agent, setUp } from "./agent.ts";
import { type Checkout, makeCheckout, recordedFiles } from "./checkout.ts";
import type { Lab } from "./lab.ts";
import type { Options } from "./options.ts";
import { figure, type Row } from "./report.ts";
import type { Site } from "./site.ts";
import { interleave, mean, type Measures, median } from "./stats.ts";
import { shell, USUAL_CALLS } from "./tool_calls.ts";

/** How many files an agent works on in turn. */
export const WORKING_SET: number = 100;
const BATCHES = 5;
const TESTS = "npm test 2>&1 | tail -n 20";

/** The wall time of one hook with nothing new, with and without the daemon, and the CPU time of a tool call. */
export async function hookCosts(lab: Lab, { rounds }: Options): Promise<Row[]> {
  const [walls, cpus]: [Measures, Measures] = [new Map(), new Map()];
  for (const subject of [lab.muxbus, ...lab.peers("hcom", "herdlet")]) {
    const [site, checkout] = [lab.site(subject), await makeCheckout(lab, WORKING_SET)];
    const name = subject === lab.muxbus ? "ours" : subject.name;
    await setUp(site);
    if (subject.command !== "hcom") await site.serve();
    const agent = await Agent.start(site, "ada", checkout.root);
    await proveHooksWork(agent, checkout);
    walls.set(name, async () => (await agent.useQuietly(shell(TESTS))).after.ms);
    if (name === "ours" || name === "hcom") cpus.set(name, toolCallCpu(agent, checkout.file, Math.ceil(rounds / 4)));
  }
  walls.set("alone", await hookWithNoDaemon(lab));
  // The batches come first, and leave the daemon as warm as it is in use.
  const cpu = await interleave(cpus, BATCHES, 1);
  const wall = await interleave(walls, rounds, 1);
  const ms = (name: string): number => median(wall.get(name));
  const [ours, hcom] = [mean(cpu.get("ours")), mean(cpu.get("hcom"))];
  return [{
    work: "One hook, nothing new",
    result: figure(ms("ours"), "ms"),
    beside: ["hcom", "herdlet"].map((name) => `${name} ${figure(ms(name), "ms")}`),
    targets: [{ value: ms("ours") / ms("herdlet"), atMost: 0.12, unit: "× herdlet" }],
  }, {
    work: "The same with no daemon",
    result: figure(ms("alone"), "ms"),
    beside: [`hcom ${figure(ms("hcom"), "ms")}`],
    targets: [],
  }, {
    work: "CPU of a tool call's hooks",
    result: figure(ours, "ms"),
    beside: [`hcom ${figure(hcom, "ms")}`],
    targets: [{ value: ours / hcom, atMost: 1.5, unit: "× hcom" }],
  }];
}

/** A measure of the CPU time for each tool call, over a batch of `sets` reads, edits and shell commands. */
export function toolCallCpu(agent: Agent, file: (index: number) => string, sets: number): () => Promise<number> {
  let next = 0;
  return async () => {
    const cpu = await agent.site.cpuDuring(async () => {
      for (let set = 0; set < sets; set++) {
        const path = file(next++ % WORKING_SET);
        for (const call of USUAL_CALLS) await agent.useQuietly(call(path));
      }
    });
    return cpu / sets / USUAL_CALLS.length;
  };
}

async function hookWithNoDaemon(lab: Lab): Promise<() => Promise<number>> {
  const [site, checkout] = [lab.site(), await makeCheckout(lab, WORKING_SET)];
  await setUp(site);
  Deno.mkdirSync(stateDir(site.env), { recursive: true, mode: 0o700 });
  // A hook starts the daemon, unless this file says that another has just done so.
  const holdOff = (): void => Deno.writeTextFileSync(startingPath(site.socket), "");
  holdOff();
  const timer = setInterval(holdOff, 1000);
  site.onStop(() => clearInterval(timer));
  const agent = await Agent.start(site, "ada", checkout.root);
  await proveHooksWork(agent, checkout);
  return async () => {
    const { after } = await agent.useQuietly(shell(TESTS));
    if (await isListening(site.socket)) throw new Error("a daemon started where none was to run");
    return after.ms;
  };
}

/** Every installed command exits 0 whatever happens, and one that does nothing is quick. */
async function proveHooksWork(agent: Agent, checkout: Checkout): Promise<void> {
  const { site } = agent;
  const fail = (what: string): never => {
    throw new Error(`the hooks of ${site.subject.name} did not ${what}`);
  };
  if (site.subject.command === "herdlet") return await allWorking(site, 1) ? undefined : fail("report a state");
  const text = `the seed is ${crypto.randomUUID()}`;
  const send = site.subject.command === "hcom"
    ? ["send", "--from", "bob", "--", text]
    : ["thread", "post", "--as", "bob", `@${agent.name} ${text}`];
  await site.run(send);
  const { before, after } = await agent.use(shell(`cat ${checkout.file(0)}`));
  if (!(before.output + after.output).includes(text)) fail("deliver a message");
  if (site.subject.command === "muxbus" && (await recordedFiles(site, checkout)).size === 0) fail("record a read");
}

/** Whether `count` agents are listed as working. */
export async function allWorking(site: Site, count: number): Promise<boolean> {
  const agents: { state: string }[] = JSON.parse((await site.run(["list", "--json"])).stdout);
  return agents.filter(({ state }) => state === "working").length === count;
}
