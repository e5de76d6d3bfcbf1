import { lastResult } from "../../ops/agents/result.ts";
import { showResult } from "../answer.ts";
import { defineCommand } from "../definition.ts";
import { JSON_FLAG, required, textFlag } from "../flags.ts";

export default defineCommand({
  brief: "Print the answer of an agent's last finished turn",
  details: "It exits 1 if that turn failed or was interrupted. An answer outlives its agent, for 14 days.",
  examples: ["muxbus result --id builder > report.md", "muxbus result --id builder --json"],
  flags: { id: required(textFlag("ID", "The agent", "agent")), json: JSON_FLAG },
  async run(cli, { id, json }): Promise<number> {
    return showResult(cli, await lastResult(cli.context, { id }), json);
  },
});
