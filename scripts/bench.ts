// Measures muxbus beside its peers: bench.ts [--rounds=N] [PART...]. HERDLET_BIN and BERMUDA_BIN name the peers, and
// BASELINE_BIN the dist/muxbus of an older checkout.
import { idleDaemon, reportRate } from "./bench/daemon.ts";
import { trackedFiles } from "./bench/files.ts";
import { manyHooks, singleHook } from "./bench/hooks.ts";
import { Lab } from "./bench/lab.ts";
import { formatRows, type Row } from "./bench/report.ts";
import { longHistory, threadCommands } from "./bench/threads.ts";
import { handOver, wakeUps } from "./bench/wakes.ts";
import { runScript } from "./lib/run.ts";

const PARTS = new Map<string, (lab: Lab, rounds: number) => Promise<Row[]>>([
  ["hook", singleHook],
  ["files", trackedFiles],
  ["threads", threadCommands],
  ["history", longHistory],
  ["handover", handOver],
  ["wake", wakeUps],
  ["rate", reportRate],
  ["herd", manyHooks],
  ["idle", idleDaemon],
]);

async function main(args: string[]): Promise<number> {
  const rounds = Number(args.find((arg) => arg.startsWith("--rounds="))?.split("=")[1] ?? 100);
  const named = args.filter((arg) => !arg.startsWith("--rounds="));
  if (!(rounds >= 1) || named.some((name) => !PARTS.has(name))) {
    throw new Error(`usage: bench [--rounds=N] [${[...PARTS.keys()].join("|")}]...`);
  }
  const lab = new Lab();
  const rows: Row[] = [];
  try {
    await lab.prepare();
    for (const name of named.length > 0 ? named : PARTS.keys()) {
      console.error(`bench: ${name}`);
      rows.push(...await PARTS.get(name)!(lab, rounds));
      await lab.clear();
    }
  } finally {
    await lab.clear();
    // Also after a failure, so that the parts before it were not measured in vain.
    console.log(formatRows(rows));
    await Deno.remove(lab.root, { recursive: true });
  }
  return 0;
}

await runScript("bench", () => main(Deno.args));
