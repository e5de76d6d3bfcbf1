import { ownHolders } from "../agents/identity/own_holders.ts";
import { describeConflicts, findConflicts, queueCommand } from "../leases/paths/guard.ts";
import { runsInside } from "../leases/lease.ts";
import { BusError } from "../platform/errors.ts";
import { absolutePath, expandHome } from "../platform/files.ts";
import { stagedFiles } from "../platform/git.ts";
import { write } from "../platform/stdio.ts";
import { ownDirectory } from "../platform/process/own.ts";
import { defineCommand } from "./definition.ts";
import { AS_FLAG, JSON_FLAG, switchFlag } from "./flags.ts";
import { holdJson } from "../ops/leases/json.ts";

export default defineCommand({
  brief: "Fail if another agent has claimed any of these files",
  details: "It is silent and exits 0 if the files are free or yours. Otherwise it says who holds them and exits 1.",
  examples: ["muxbus guard src/auth/login.ts", "muxbus guard --staged"],
  flags: { staged: switchFlag("Check the files that are staged in git"), as: AS_FLAG, json: JSON_FLAG },
  words: { name: "PATH", brief: "A file, or a directory for all that is under it", min: 0, complete: "path" },
  async run(cli, flags, words): Promise<number> {
    const { store, env } = cli;
    if (words.includes("") || (words.length === 0 && !flags.staged)) {
      throw new BusError("usage", "guard needs the name of a file", { hint: "give one or more, or --staged" });
    }
    const named = words.map((word) => absolutePath(expandHome(word, env), ownDirectory()));
    const paths = [...named, ...flags.staged ? await stagedFiles(env) : []];
    const holders = await ownHolders(store, env, flags.as);
    const editor = { holders, inside: runsInside(env) };
    const conflicts = await store.read((reader) => findConflicts(reader, env, editor, paths, "/"));
    const now = store.now();
    if (flags.json) {
      cli.json(conflicts.map((one) => ({ path: one.path, hold: holdJson(one.hold), queue: queueCommand(one, now) })));
    } else if (conflicts.length > 0) {
      write("stderr", `muxbus: ${describeConflicts(conflicts, now)}\n`);
      if (holders.length === 0) {
        cli.notice("this shell has no identity; if the claim is yours, set MUXBUS_ID=NAME or pass --as NAME");
      } else if (conflicts.some(({ hold }) => holders.some(({ name }) => name === hold.holder.name))) {
        cli.notice("a claim under your name was made in another shell or pane, which counts as another holder");
      }
    }
    return conflicts.length > 0 ? 1 : 0;
  },
});
