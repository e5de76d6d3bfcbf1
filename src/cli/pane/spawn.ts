import { spawnAgent } from "../../ops/panes/spawn.ts";
import { defineCommand } from "../definition.ts";
import { JSON_FLAG, required, textFlag } from "../flags.ts";

export default defineCommand({
  brief: "Start a named agent in a new pane, and print the pane's id",
  details: "The pane opens in your window without taking the focus, or in another once yours is full. The\n" +
    "agent's state is unknown until its first report.",
  examples: [
    "muxbus spawn --id shop/tester --cwd ~/shop --window shop -- claude",
    "muxbus spawn --id shop/login --worktree fix-login -- codex",
  ],
  flags: {
    id: required(textFlag("NAME", "The agent's name")),
    cwd: textFlag("DIR", "Its directory (else yours)", "path"),
    window: textFlag("NAME", "Open it in this window, which is made if there is none"),
    worktree: textFlag("BRANCH", "Start it in this branch's git worktree, which is made if there is none"),
    json: JSON_FLAG,
  },
  runsProgram: true,
  async run(cli, { json, ...flags }, _words, command): Promise<void> {
    const { id, pane, cwd } = await spawnAgent(cli.context, { ...flags, command });
    if (json) cli.envelope({ type: "spawned", id, pane: pane.id, cwd });
    else cli.print(pane.id);
  },
});
