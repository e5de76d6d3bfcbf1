import { summarizeBus } from "../../ops/agents/summary.ts";
import { SCOPE_FLAGS } from "../agent_flags.ts";
import { defineCommand } from "../definition.ts";

export default defineCommand({
  brief: "Print one short line for tmux's status bar, such as: 1 crashed · 2 blocked · 5 working",
  details: "In tmux.conf:\n  set -g status-right '#(muxbus statusline)'",
  examples: ["muxbus statusline"],
  flags: SCOPE_FLAGS,
  async run(cli, scope): Promise<void> {
    const parts = await summarizeBus(cli.context, scope);
    cli.print(parts.map(({ text, style }) => cli.paint(style, text)).join(" · "));
  },
});
