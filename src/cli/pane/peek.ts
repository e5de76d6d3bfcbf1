import { peekPane } from "../../ops/panes/read.ts";
import { printable } from "../../platform/text.ts";
import { TARGET_FLAG } from "../agent_flags.ts";
import { defineCommand } from "../definition.ts";
import { integerFlag, switchFlag, withDefault } from "../flags.ts";

export default defineCommand({
  brief: "Print what an agent's pane shows",
  examples: ["muxbus peek --id builder --lines 40"],
  flags: {
    id: TARGET_FLAG,
    lines: withDefault(integerFlag("Lines of history before the visible screen", 0), "60"),
    join: switchFlag("Join the lines that the terminal wrapped"),
  },
  async run(cli, flags): Promise<void> {
    cli.print(printable(await peekPane(cli.context, flags)));
  },
});
