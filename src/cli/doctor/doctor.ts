import { readPolicy } from "../../agents/registry/policy.ts";
import { HARNESSES } from "../../harnesses/harnesses.ts";
import { oneLine } from "../../platform/text.ts";
import type { Cli } from "../cli.ts";
import { addressOf } from "../daemon_access.ts";
import { defineCommand } from "../definition.ts";
import { JSON_FLAG } from "../flags.ts";
import { checkDaemon } from "./daemon.ts";
import { failedWith, type Finding } from "./finding.ts";
import { checkHerdr, checkTmux } from "./multiplexers.ts";
import { checkStore, hasStore } from "./store.ts";
import { checkIdentity, checkSandbox } from "./surroundings.ts";
import { checkPath, checkWiring } from "./wiring.ts";

const STYLES = { ok: "green", warn: "yellow", fail: "red" } as const;

export default defineCommand({
  brief: "Check the store, the daemon, tmux and herdr, each agent's wiring and this shell",
  details: "Each finding comes with its remedy. It exits 1 if something does not work.",
  examples: ["muxbus doctor"],
  flags: { json: JSON_FLAG },
  async run(cli, flags): Promise<number> {
    const findings = await examine(cli);
    if (flags.json) cli.json(findings.map((finding) => ({ remedy: null, ...finding })));
    else for (const finding of findings) print(cli, finding);
    return findings.some(({ status }) => status === "fail") ? 1 : 0;
  },
});

async function examine(cli: Cli): Promise<Finding[]> {
  const { env } = cli;
  const store = attempt("store", () => checkStore(env));
  // A damaged store would crash this process, and one that is not there yet should not be made.
  const usable = async (): Promise<boolean> => (await store).every(({ status }) => status !== "fail") && hasStore(env);
  const badSettings: Finding[] = [];
  readPolicy(env, (fault) => badSettings.push(failedWith("settings", fault)));
  const findings = await Promise.all([
    badSettings,
    store,
    attempt("daemon", () => checkDaemon(addressOf(cli), env)),
    attempt("tmux", () => checkTmux(env)),
    attempt("herdr", () => checkHerdr(env)),
    attempt("path", () => checkPath(env)),
    ...HARNESSES.map((harness) => attempt(harness.kind, () => checkWiring(harness, env))),
    attempt("identity", async () => await checkIdentity(await usable() ? cli.store : undefined, env)),
  ]);
  // Last and alone, since it may change the working directory for a moment.
  return [...findings.flat(), ...await attempt("sandbox", () => checkSandbox(env))];
}

/** A check that cannot be made is a finding too, and does not keep the others from being made. */
async function attempt(check: string, look: () => Finding | Finding[] | Promise<Finding>): Promise<Finding[]> {
  try {
    return [await look()].flat();
  } catch (error) {
    return [failedWith(check, error)];
  }
}

function print(cli: Cli, finding: Finding): void {
  const { status, check, detail } = finding;
  cli.print(`${cli.paint(STYLES[status], status.padEnd(4))}  ${check.padEnd(8)}  ${oneLine(detail)}`);
  if (status !== "ok") cli.print(`${" ".repeat(16)}${cli.paint("bold", "fix:")} ${oneLine(finding.remedy)}`);
}
