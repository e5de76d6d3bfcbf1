import { overview } from "../../agents/status/overview.ts";
import { summarize } from "../../board/summary.ts";
import { openAsks } from "../../threads/asks.ts";
import { openRegistryClient } from "../agent/access.ts";
import { defineCommand } from "../definition.ts";
import { SCOPE_FLAGS } from "./scope.ts";

export default defineCommand({
  brief: "Print one short line for tmux's status bar, such as: 2 blocked · 5 working · 1 ask",
  details: "In tmux.conf:\n  set -g status-right '#(muxbus statusline)'",
  examples: ["muxbus statusline"],
  flags: SCOPE_FLAGS,
  async run(cli, { prefix, session }): Promise<void> {
    const { store, env } = cli;
    const agents = await overview(
      await (await openRegistryClient(cli)).agents(),
      { prefix, session: session || undefined },
      env,
      store.now(),
    );
    const asks = await store.read(openAsks);
    cli.print(summarize(agents, asks.length).map(({ text, style }) => cli.paint(style, text)).join(" · "));
  },
});
