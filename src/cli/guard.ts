import { ownHolders } from "../agents/own_holders.ts";
import { describeBarriers, findBarriers, queueCommand } from "../leases/guard.ts";
import { runsInside } from "../leases/lease.ts";
import type { Env } from "../platform/env.ts";
import { BusError } from "../platform/errors.ts";
import { absolutePath } from "../platform/files.ts";
import { runTool } from "../platform/run_tool.ts";
import { write } from "../platform/stdio.ts";
import { defineCommand } from "./definition.ts";
import { AS_FLAG, JSON_FLAG, switchFlag } from "./flags.ts";
import { holdJson } from "./thread/json.ts";

const GIT_TIMEOUT_MS = 30_000;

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
    const named = words.map((word) => word.startsWith("~/") ? word : absolutePath(word));
    const paths = [...named, ...flags.staged ? await stagedFiles(env) : []];
    const holders = await ownHolders(store, env, flags.as);
    const editor = { holders, inside: runsInside(env) };
    const barriers = await store.read((reader) => findBarriers(reader, env, editor, paths, "/"));
    const now = store.now();
    if (flags.json) {
      cli.json(barriers.map((one) => ({ path: one.path, hold: holdJson(one.hold), queue: queueCommand(one, now) })));
    } else if (barriers.length > 0) {
      write("stderr", `muxbus: ${describeBarriers(barriers, now)}\n`);
      if (holders.length === 0) {
        cli.notice("this shell has no identity; if the claim is yours, pass --as NAME or set MUXBUS_ID");
      }
    }
    return barriers.length > 0 ? 1 : 0;
  },
});

async function stagedFiles(env: Env): Promise<string[]> {
  const top = (await git(env, "rev-parse", "--show-toplevel")).replace(/\n$/, "");
  // Without rename detection, a rename lists both of its names.
  const names = await git(env, "diff", "--cached", "--name-only", "--no-renames", "--no-relative", "-z");
  return names.split("\0").filter(Boolean).map((name) => `${top}/${name}`);
}

async function git(env: Env, ...args: string[]): Promise<string> {
  const { code, stdout, stderr } = await runTool("git", args, { env, timeoutMs: GIT_TIMEOUT_MS });
  if (code === 0) return stdout;
  throw new BusError("git_failed", `cannot list the staged files: ${stderr.trim().split("\n")[0]}`, {
    hint: "run it inside a git worktree, or name the files",
  });
}
