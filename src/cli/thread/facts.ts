import { describeHolder } from "../../leases/wording.ts";
import { listFacts } from "../../ops/threads/facts.ts";
import { messageJson } from "../../ops/threads/json.ts";
import { formatAge } from "../../platform/duration.ts";
import { defineCommand } from "../definition.ts";
import { AS_FLAG, JSON_FLAG, switchFlag, textFlag } from "../flags.ts";
import { formatTable } from "../table.ts";

const HEADER = ["SEQ", "THREAD", "KEY", "FROM", "AGE", "EXPIRES", "FACT"];

export default defineCommand({
  brief: "List the facts that stand",
  details: "It lists those that you hear: of your thread, of global and of your team.",
  examples: ["muxbus thread facts", "muxbus thread facts --all --json"],
  flags: {
    thread: textFlag("ID", "Only this thread", "thread"),
    all: switchFlag("Every thread"),
    as: AS_FLAG,
    json: JSON_FLAG,
  },
  async run(cli, { json, ...query }): Promise<void> {
    const facts = await listFacts(cli.context, query);
    if (json) return cli.json(facts.map(messageJson));
    const now = cli.store.now();
    const rows = facts.map(({ seq, thread, key = "", by, at, expiresAt, body }) => [
      String(seq),
      thread,
      key,
      describeHolder(by),
      formatAge(now - at),
      expiresAt === undefined ? "never" : `in ${formatAge(expiresAt - now)}`,
      body,
    ]);
    cli.print(rows.length > 0 ? await formatTable(cli.paint, HEADER, rows) : "no facts stand");
  },
});
