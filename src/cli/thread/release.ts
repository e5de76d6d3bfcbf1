import { describeElapsed } from "../../leases/wording.ts";
import { holdJson } from "../../ops/leases/json.ts";
import { releaseLeases } from "../../ops/leases/release.ts";
import { oneLine } from "../../platform/text.ts";
import { defineCommand } from "../definition.ts";
import { AS_FLAG, JSON_FLAG } from "../flags.ts";
import { IGNORED_THREAD_FLAG, noteIgnoredThread, RESOURCE_WORDS } from "./lease_flags.ts";

export default defineCommand({
  brief: "Give a claimed resource back",
  details: "It fails if you do not hold it, as when your lease has lapsed.",
  examples: ["muxbus thread release browser"],
  flags: { as: AS_FLAG, thread: IGNORED_THREAD_FLAG, json: JSON_FLAG },
  words: RESOURCE_WORDS,
  async run(cli, { as, thread, json }, resources): Promise<void> {
    noteIgnoredThread(cli, thread);
    const released = await releaseLeases(cli.context, { resources, as });
    if (json) cli.json(released.map(({ hold }) => holdJson(hold)));
    for (const { hold, at, stillInUse } of released) {
      if (!json) cli.print(oneLine(`released ${hold.resource}, held ${describeElapsed(at - hold.since)}`));
      if (stillInUse) cli.notice(`${hold.resource} stays held until your running \`thread with\` ends`);
    }
  },
});
