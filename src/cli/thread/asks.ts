import { formatIdentity } from "../../agents/identity/identity.ts";
import { askJson, listAsks } from "../../ops/asks/list.ts";
import { formatAge } from "../../platform/duration.ts";
import { defineCommand } from "../definition.ts";
import { JSON_FLAG } from "../flags.ts";
import { formatTable } from "../table.ts";

const HEADER = ["SEQ", "THREAD", "FROM", "AGE", "WAITING", "QUESTION"];

export default defineCommand({
  brief: "List the questions that nobody has answered yet",
  details: "WAITING says gone if the agent that asked has ended or died. `thread retract SEQ` withdraws an ask.",
  examples: ["muxbus thread asks"],
  flags: { json: JSON_FLAG },
  async run(cli, flags): Promise<void> {
    const asks = await listAsks(cli.context);
    if (flags.json) return cli.json(asks.map(askJson));
    const now = cli.store.now();
    const rows = asks.map((
      { seq, thread, by, at, waiting, gone, body },
    ) => [String(seq), thread, formatIdentity(by), formatAge(now - at), waiting ? "yes" : gone ? "gone" : "no", body]);
    cli.print(rows.length > 0 ? await formatTable(cli.paint, HEADER, rows) : "no open asks");
  },
});
