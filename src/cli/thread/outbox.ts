import { hasExpired, listMentions, type Mention } from "../../mentions/outbox.ts";
import { describeRecipient } from "../../mentions/recipient.ts";
import { formatAge } from "../../platform/duration.ts";
import { formatRfc3339 } from "../../platform/local_time.ts";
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
    const filed = await cli.store.read((reader) => listMentions(reader));
    const now = cli.store.now();
    const mentions = filed.filter((mention) => !hasExpired(mention, now)).sort((a, b) => a.seq - b.seq);
    if (flags.json) return cli.json(mentions.map(mentionJson));
    const rows = mentions.map((mention) => [
      String(mention.seq),
      describeRecipient(mention.recipient),
      stateOf(mention),
      formatAge(now - mention.postedAt),
      mention.reason ?? "",
    ]);
    cli.print(rows.length > 0 ? await formatTable(cli.paint, HEADER, rows) : "no mention is waiting");
  },
});

function stateOf(mention: Mention): string {
  return mention.takenAt === undefined ? "queued" : "unconfirmed";
}

function mentionJson(mention: Mention): Record<string, unknown> {
  const { seq, recipient, reason = "", postedAt } = mention;
  return { Seq: seq, To: recipient.name, State: stateOf(mention), Why: reason, CreatedAt: formatRfc3339(postedAt) };
}
