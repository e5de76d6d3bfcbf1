// Measures muxbus beside its peers, and prints one table: bench.ts [--rounds=N] [--minutes=N] [--bundle] [PART...].
// HCOM_BIN, HERDLET_BIN and BERMUDA_BIN name the peers, and BASELINE_BIN an older muxbus.
import { fileURLToPath } from "node:url";
import { manyClaims, queuedClaims } from "./bench/claims.ts";
import { followedFiles } from "./bench/files.ts";
import { handOver } from "./bench/hand_over.ts";
import { busyHerd, herdMemory } from "./bench/herd.ts";
import { hookCosts } from "./bench/hooks.ts";
import { runIsolated } from "./bench/isolation.ts";
import { findPeers, Lab, type Subject } from "./bench/lab.ts";
import { type Options, parseOptions } from "./bench/options.ts";
import { reportRate } from "./bench/rate.ts";
import { formatRows, type Row } from "./bench/report.ts";
import { threadCommands } from "./bench/threads.ts";
import { build } from "./build.ts";
import { codeCacheFlags, runtimeFlags } from "./lib/compile.ts";
import { BINARY } from "./lib/project.ts";
import { runScript } from "./lib/run.ts";

const PARTS = new Map<string, (lab: Lab, options: Options) => Promise<Row[]>>([
  ["hooks", hookCosts],
  ["files", followedFiles],
  ["herd", busyHerd],
  ["memory", herdMemory],
  ["waiters", queuedClaims],
  ["claims", manyClaims],
  ["handover", handOver],
  ["rate", reportRate],
  ["threads", threadCommands],
]);
// Tells the script that it runs inside the namespaces, and what the outer one built.
const PLAN_VARIABLE = "MUXBUS_BENCH_PLAN";

interface Plan {
  root: string;
  builds: Subject[];
}

async function main(args: string[]): Promise<number> {
  const options = parseOptions(args, [...PARTS.keys()]);
  const peers = findPeers();
  const plan = Deno.env.get(PLAN_VARIABLE);
  if (!plan) return await buildAndIsolate(args, options);
  const { root, builds }: Plan = JSON.parse(plan);
  let failures = 0;
  for (const muxbus of builds) failures += await measure(new Lab(root, muxbus, peers), options);
  return failures > 0 ? 1 : 0;
}

/** The build may need the network, so it comes before the namespaces. */
async function buildAndIsolate(args: string[], options: Options): Promise<number> {
  const { runtime, bundle } = await build();
  const builds: Subject[] = [{ name: `binary on Deno ${runtime}`, command: "muxbus", argv: [BINARY] }];
  if (options.bundle) {
    const flags = [...runtimeFlags("current"), ...codeCacheFlags(), "--no-config", "--no-lock"];
    const argv = [Deno.execPath(), "run", ...flags, bundle.script];
    builds.push({ name: `bundle on Deno ${Deno.version.deno}`, command: "muxbus", argv });
  }
  // A socket's path is limited to about 100 bytes, which $TMPDIR may not leave.
  const root = Deno.makeTempDirSync({ dir: "/tmp", prefix: "muxbus-bench-" });
  try {
    const self = [Deno.execPath(), "run", "-A", fileURLToPath(import.meta.url), ...args];
    return await runIsolated(self, { [PLAN_VARIABLE]: JSON.stringify({ root, builds }) });
  } finally {
    await Deno.remove(root, { recursive: true });
  }
}

/** Prints one build's table. A part that fails gets a row that says so. Returns how many failed. */
async function measure(lab: Lab, options: Options): Promise<number> {
  const rows: Row[] = [];
  let failures = 0;
  for (const name of options.parts) {
    const began = performance.now();
    try {
      const measured = await PARTS.get(name)!(lab, options);
      rows.push(...measured);
      // So that an interrupted run has not measured in vain.
      for (const { work, result, beside } of measured) {
        console.error(`bench: ${work}: ${[result, ...beside].join(", ")}`);
      }
    } catch (error) {
      failures++;
      console.error(`bench: ${name} failed: ${error instanceof Error ? error.message : error}`);
      rows.push({ work: `The part \`${name}\``, result: "**failed**", beside: [], targets: [] });
    }
    await lab.clear();
    console.error(`bench: ${name} took ${Math.round((performance.now() - began) / 1000)} s`);
  }
  console.log(`muxbus, as the ${lab.muxbus.name}:\n\n${formatRows(rows)}\n`);
  return failures;
}

await runScript("bench", () => main(Deno.args));
