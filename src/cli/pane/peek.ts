import { findTarget } from "../../agents/control/target.ts";
import { peek } from "../../panes/peek.ts";
import { printable } from "../../platform/text.ts";
import { openRegistryClient } from "../agent/access.ts";
import { defineCommand } from "../definition.ts";
import { integerFlag, switchFlag, withDefault } from "../flags.ts";
import { TARGET_FLAG } from "./target_flag.ts";

export default defineCommand({
  brief: "Print what an agent's pane shows",
  examples: ["muxbus peek --id builder --lines 40"],
  flags: {
    id: TARGET_FLAG,
    lines: withDefault(integerFlag("Lines of history before the visible screen", 0), "60"),
    join: switchFlag("Join the lines that the terminal wrapped"),
  },
  async run(cli, { id, lines, join }): Promise<void> {
    const { pane } = await findTarget(await openRegistryClient(cli), id);
    cli.print(printable(await peek(pane, { env: cli.env, lines, join })));
  },
});
