import { formatIdentity } from "../../agents/identity/identity.ts";
import { formatAge } from "../../platform/duration.ts";
import { isParked, openAsks } from "../../threads/asks.ts";
import { defineCommand } from "../definition.ts";
import { JSON_FLAG } from "../flags.ts";
import { formatTable } from "../table.ts";
import { messageJson } from "./json.ts";

const HEADER = ["SEQ", "THREAD", "FROM", "AGE", "WAITING", "QUESTION"];

export default defineCommand({
  brief: "List the questions that nobody has answered yet",
  examples: ["muxbus thread asks"],
  flags: { json: JSON_FLAG },
  async run(cli, flags): Promise<void> {
    const now = cli.store.now();
    const asks = (await cli.store.read(openAsks)).map((ask) => ({
      ...ask.message,
      waiting: isParked(ask, now, cli.env),
    }));
    if (flags.json) return cli.json(asks.map((ask) => ({ ...messageJson(ask), Waiting: ask.waiting })));
    const rows = asks.map((
      { seq, thread, by, at, waiting, body },
    ) => [String(seq), thread, formatIdentity(by), formatAge(now - at), waiting ? "yes" : "no", body]);
    cli.print(rows.length > 0 ? await formatTable(cli.paint, HEADER, rows) : "no open asks");
  },
});
