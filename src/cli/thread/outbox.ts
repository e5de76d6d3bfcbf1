import { describeRecipient } from "../../mentions/recipient.ts";
import { listOutbox, mentionJson } from "../../ops/threads/outbox.ts";
import { formatAge } from "../../platform/duration.ts";
import { defineCommand } from "../definition.ts";
import { JSON_FLAG } from "../flags.ts";
import { formatTable } from "../table.ts";

const HEADER = ["SEQ", "TO", "STATE", "AGE", "WHY"];

export default defineCommand({
  brief: "List the mentions that have not arrived, and why",
  details: "A queued mention is delivered once that is safe, for up to a day. An unconfirmed one may\n" +
    "have been typed, so it is never typed again.",
  examples: ["muxbus thread outbox"],
  flags: { json: JSON_FLAG },
  async run(cli, flags): Promise<void> {
    const mentions = await listOutbox(cli.context);
    if (flags.json) return cli.json(mentions.map(mentionJson));
    const now = cli.store.now();
    const rows = mentions.map((mention) => [
      String(mention.seq),
      describeRecipient(mention.recipient),
      mention.state,
      formatAge(now - mention.postedAt),
      mention.reason ?? "",
    ]);
    cli.print(rows.length > 0 ? await formatTable(cli.paint, HEADER, rows) : "no mention is waiting");
  },
});
