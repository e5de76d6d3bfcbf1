import { requireCaller } from "../../agents/identity/identity.ts";
import { register, unregister } from "../../agents/identity/naming.ts";
import { oneLine } from "../../platform/text.ts";
import { defineCommand } from "../definition.ts";
import { AS_FLAG, switchFlag } from "../flags.ts";

export default defineCommand({
  brief: "Give this pane your name, so that @name reaches you alone",
  details: "Any write from a pane lets mentions of the writer reach it. This also puts the name in `muxbus list`.",
  examples: ["muxbus thread register --as reviewer", "muxbus thread register --clear"],
  flags: { as: AS_FLAG, clear: switchFlag("Take the name back") },
  async run(cli, flags): Promise<void> {
    const { store, env } = cli;
    if (flags.clear) return cli.print(`cleared the name of pane ${(await unregister(store, env)).id}`);
    const { identity } = await requireCaller(store, env, flags.as);
    cli.print(oneLine(`registered pane ${(await register(store, env, identity)).id} as ${identity.name}`));
  },
});
