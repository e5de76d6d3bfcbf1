import { formatIdentity } from "../../agents/identity/identity.ts";
import { whoAmI, whoAmIJson } from "../../ops/threads/whoami.ts";
import { defineCommand } from "../definition.ts";
import { AS_FLAG, JSON_FLAG } from "../flags.ts";
import { formatTable } from "../table.ts";

export default defineCommand({
  brief: "Show who this shell writes and claims as, and why",
  examples: ["muxbus thread whoami"],
  flags: { as: AS_FLAG, json: JSON_FLAG },
  async run(cli, flags): Promise<void> {
    const caller = await whoAmI(cli.context, { as: flags.as });
    if (flags.json) return cli.json(whoAmIJson(caller));
    const { identity, nameSource, pidSource } = caller;
    const { name, job, run, pid } = identity;
    const rest = job ? [["job", job], ["run", run || "-"], ["pid", "none: the job and the run tell holders apart"]] : [
      ["pid", pid],
      ["pid source", pidSource],
      ["override", "set MUXBUS_PID to choose another pid"],
    ];
    const rows = [["identity", formatIdentity(identity)], ["name", name], ...rest, ["name source", nameSource]];
    cli.print(await formatTable(cli.paint, undefined, rows));
  },
});
