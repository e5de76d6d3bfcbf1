import { checkPolicy } from "../../agents/registry/policy.ts";
import { launch } from "../../agents/control/launch.ts";
import { openRegistry } from "../../agents/registry/registry.ts";
import { absolutePath } from "../../platform/files.ts";
import { printEnvelope } from "../agent/access.ts";
import { startDaemon } from "../daemon_access.ts";
import { defineCommand } from "../definition.ts";
import { JSON_FLAG, required, textFlag } from "../flags.ts";

export default defineCommand({
  brief: "Start a named agent in a new pane, and print the pane's id",
  details: "The pane opens beside yours without taking the focus. The agent's state is unknown until\n" +
    "its first report.",
  examples: ["muxbus spawn --id shop/tester --cwd ~/shop --window shop -- claude"],
  flags: {
    id: required(textFlag("NAME", "The agent's name")),
    cwd: textFlag("DIR", "Its directory (else yours)", "path"),
    window: textFlag("NAME", "Open it in this window, which is made if there is none"),
    json: JSON_FLAG,
  },
  runsProgram: true,
  async run(cli, flags, _words, command): Promise<void> {
    checkPolicy(cli.env);
    const id = flags.id.trim();
    const cwd = flags.cwd ? absolutePath(flags.cwd, cli.context.caller.cwd) : Deno.cwd();
    const pane = await launch(openRegistry(cli.store, cli.env), {
      id,
      command,
      cwd,
      window: flags.window || undefined,
    });
    await startDaemon(cli);
    if (flags.json) printEnvelope(cli, { type: "spawned", id, pane: pane.id });
    else cli.print(pane.id);
  },
});
