import { prune } from "../../ops/threads/prune.ts";
import { counted } from "../../platform/text.ts";
import { defineCommand } from "../definition.ts";
import { durationFlag, JSON_FLAG, required, switchFlag, textFlag } from "../flags.ts";

export default defineCommand({
  brief: "Delete old messages",
  details:
    "It keeps the claims of live leases, the open asks and the standing facts. Old answers, agents' results and records of lost leases go too, " +
    "and so does a closed thread with nothing left. It is safe to stop it and run it again.",
  examples: ["muxbus thread prune --older-than 90d", "muxbus thread prune --older-than 7d --thread billing --dry-run"],
  flags: {
    "older-than": required(durationFlag("How old a message must be, such as 90d")),
    thread: textFlag("ID", "Only this thread (else all of them)", "thread"),
    "dry-run": switchFlag("Count what would go, and delete nothing"),
    json: JSON_FLAG,
  },
  async run(cli, { "older-than": olderThan, thread, "dry-run": dryRun, json }): Promise<void> {
    const { messages, kept, answers, losses, turns, threads } = await prune(cli.context, { olderThan, thread, dryRun });
    if (json) {
      cli.json({
        Messages: messages,
        Answers: answers,
        Losses: losses,
        Turns: turns,
        Threads: threads,
        Kept: kept,
        DryRun: dryRun,
      });
      return;
    }
    const others = Object.entries({
      answer: answers,
      "lost lease": losses,
      "agent result": turns,
      "closed thread": threads,
    })
      .flatMap(([noun, count]) => count > 0 ? [counted(count, noun)] : []);
    const needed = kept > 0 ? `; keeping ${kept} for live leases, open asks and standing facts` : "";
    cli.print(`${dryRun ? "would prune" : "pruned"} ${[counted(messages, "message"), ...others].join(", ")}${needed}`);
  },
});
