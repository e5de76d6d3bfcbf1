import { describeConflicts } from "../leases/paths/guard.ts";
import { conflictJson, guardFiles } from "../ops/leases/guard.ts";
import { write } from "../platform/stdio.ts";
import { defineCommand } from "./definition.ts";
import { AS_FLAG, JSON_FLAG, switchFlag } from "./flags.ts";

export default defineCommand({
  brief: "Fail if another agent has claimed any of these files",
  details: "It is silent and exits 0 if the files are free or yours. Otherwise it says who holds them and exits 1.",
  examples: ["muxbus guard src/auth/login.ts", "muxbus guard --staged"],
  flags: { staged: switchFlag("Check the files that are staged in git"), as: AS_FLAG, json: JSON_FLAG },
  words: { name: "PATH", brief: "A file, or a directory for all that is under it", min: 0, complete: "path" },
  async run(cli, { staged, as, json }, paths): Promise<number> {
    const { conflicts, advice } = await guardFiles(cli.context, { paths, staged, as });
    const now = cli.store.now();
    if (json) cli.json(conflicts.map((conflict) => conflictJson(conflict, now)));
    else if (conflicts.length > 0) {
      write("stderr", `muxbus: ${describeConflicts(conflicts, now)}\n`);
      if (advice) cli.notice(advice);
    }
    return conflicts.length > 0 ? 1 : 0;
  },
});
