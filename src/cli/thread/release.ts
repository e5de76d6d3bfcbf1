import { requireCaller } from "../../agents/identity/identity.ts";
import { runsInside } from "../../leases/lease.ts";
import { release } from "../../leases/release.ts";
import { parseResources } from "../../leases/resource.ts";
import { describeElapsed } from "../../leases/wording.ts";
import { oneLine } from "../../platform/text.ts";
import { defineCommand } from "../definition.ts";
import { AS_FLAG, JSON_FLAG } from "../flags.ts";
import { IGNORED_THREAD_FLAG, noteIgnoredThread, RESOURCE_WORDS } from "./claiming.ts";
import { holdJson } from "./json.ts";

export default defineCommand({
  brief: "Give a claimed resource back",
  details: "It fails if you do not hold it, as when your lease has lapsed.",
  examples: ["muxbus thread release browser"],
  flags: { as: AS_FLAG, thread: IGNORED_THREAD_FLAG, json: JSON_FLAG },
  words: RESOURCE_WORDS,
  async run(cli, flags, words): Promise<void> {
    noteIgnoredThread(cli, flags.thread);
    const { store, env } = cli;
    const holder = (await requireCaller(store, env, flags.as)).identity;
    const released = await release(
      store,
      { holder, resources: parseResources(words, env), inside: runsInside(env) },
      env,
    );
    if (flags.json) cli.json(released.map(({ hold }) => holdJson(hold)));
    for (const { hold, at, stillInUse } of released) {
      if (!flags.json) cli.print(oneLine(`released ${hold.resource}, held ${describeElapsed(at - hold.since)}`));
      if (stillInUse) cli.notice(`${hold.resource} stays held until your running \`thread with\` ends`);
    }
  },
});
