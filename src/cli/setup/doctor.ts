import { examine } from "../../doctor/examine.ts";
import type { Finding } from "../../doctor/finding.ts";
import { thisProcess } from "../../platform/process/caller.ts";
import { oneLine } from "../../platform/text.ts";
import type { Cli } from "../cli.ts";
import { defineCommand } from "../definition.ts";
import { JSON_FLAG } from "../flags.ts";

const STYLES = { ok: "green", warn: "yellow", fail: "red" } as const;

export default defineCommand({
  brief: "Check the store, the daemon, tmux and herdr, each agent's wiring and this shell",
  details: "Each finding comes with its remedy. It exits 1 if something does not work.",
  examples: ["muxbus doctor"],
  flags: { json: JSON_FLAG },
  async run(cli, flags): Promise<number> {
    const findings = await examine(thisProcess(cli.env), cli.socketFlag);
    if (flags.json) cli.json(findings.map((finding) => ({ remedy: null, ...finding })));
    else for (const finding of findings) print(cli, finding);
    return findings.some(({ status }) => status === "fail") ? 1 : 0;
  },
});

function print(cli: Cli, finding: Finding): void {
  const { status, check, detail } = finding;
  cli.print(`${cli.paint(STYLES[status], status.padEnd(4))}  ${check.padEnd(8)}  ${oneLine(detail)}`);
  if (status !== "ok") cli.print(`${" ".repeat(16)}${cli.paint("bold", "fix:")} ${oneLine(finding.remedy)}`);
}
