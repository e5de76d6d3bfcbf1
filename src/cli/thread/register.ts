import { registerPane, unregisterPane } from "../../ops/threads/register.ts";
import { oneLine } from "../../platform/text.ts";
import { defineCommand } from "../definition.ts";
import { AS_FLAG, switchFlag } from "../flags.ts";

export default defineCommand({
  brief: "Give this pane your name, so that @name reaches you alone",
  details: "Any write from a pane lets mentions of the writer reach it. This also puts the name in `muxbus list`.",
  examples: ["muxbus thread register --as reviewer", "muxbus thread register --clear"],
  flags: { as: AS_FLAG, clear: switchFlag("Take the name back") },
  async run(cli, { as, clear }): Promise<void> {
    if (clear) return cli.print(`cleared the name of pane ${(await unregisterPane(cli.context)).id}`);
    const { pane, name } = await registerPane(cli.context, { as });
    cli.print(oneLine(`registered pane ${pane.id} as ${name}`));
  },
});
