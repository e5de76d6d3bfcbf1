import assert from "node:assert/strict";
import { join } from "node:path";
import { readTextIfPresent } from "../../src/platform/files.ts";
import { type ProcessOptions, quote, type Sandbox, until, writeExecutable } from "../support/e2e.ts";

export const READ = { tool_name: "Read", tool_input: { file_path: "a.txt" } };
export const EDIT = { tool_name: "Edit", tool_input: { file_path: "a.txt" } };

/** Sets up Claude Code and a daemon, with `shell` as `sh`, and a log of the runs of `muxbus hook`. */
export async function withRelay(bus: Sandbox, shell?: string) {
  if (shell) await Deno.symlink(shell, join(bus.bin, "sh"));
  const [real, log] = [join(bus.root, "real/muxbus"), join(bus.root, "hook.log")];
  await Deno.mkdir(join(bus.root, "real"));
  await Deno.rename(join(bus.bin, "muxbus"), real);
  const logging = `#!/bin/sh\n[ "$1" != hook ] || echo "$*" >>${quote(log)}\nexec ${quote(real)} "$@"\n`;
  await writeExecutable(join(bus.bin, "muxbus"), logging);
  await bus.ok(["setup", "claude"]);
  const command: string = JSON.parse(Deno.readTextFileSync(join(bus.home, ".claude/settings.json")))
    .hooks.Stop[0].hooks[0].command;
  const pointer = join(bus.home, ".cache/muxbus", bus.state, "relay");
  const relay = {
    command,
    script: join(bus.home, ".claude/muxbus-relay.sh"),
    /** The directory of the FIFOs, once the daemon points to one. */
    fifos: async () => `${pointer}-${await until(() => readTextIfPresent(pointer)?.trim(), "the relay")}`,
    /** The arguments of each `muxbus hook` since this was last asked. */
    fallbacks(): string[] {
      const lines = (readTextIfPresent(log) ?? "").split("\n").filter(Boolean);
      Deno.writeTextFileSync(log, "");
      return lines.map((line) => line.replace(/ [\da-f-]{36}$/, ""));
    },
    start: (event: string, fields = {}, { env, ...options }: ProcessOptions = {}) =>
      bus.start([shell ? join(bus.bin, "sh") : "/bin/sh", "-c", command], {
        stdin: JSON.stringify({ hook_event_name: event, session_id: "one", ...fields }),
        env: { MUXBUS_ID: "ada", MUXBUS_PID: "1", ...env },
        ...options,
      }),
    /** Runs the installed line, which must succeed in silence but for its reply, and gives the reply's text. */
    async fire(event: string, fields = {}, options?: ProcessOptions): Promise<string> {
      const { code, stdout, stderr } = await relay.start(event, fields, options).closed;
      assert.deepEqual([code, stderr], [0, ""]);
      const output = stdout ? JSON.parse(stdout).hookSpecificOutput : {};
      return output.permissionDecisionReason ?? output.additionalContext ?? "";
    },
    /** Fires until the daemon answers, which on a busy machine it may be too slow for at first. */
    async warmUp(): Promise<void> {
      await until(async () => {
        await relay.fire("PostToolUse", READ);
        return relay.fallbacks().length === 0;
      }, "the daemon to answer a hook");
    },
    mention: (text: string) => bus.ok(["thread", "post", "--as", "pat", `@ada ${text}`]),
    claim: () => bus.ok(["thread", "claim", "path:a.txt", "--as", "bob", "--ttl", "10m"]),
  };
  await relay.fire("UserPromptSubmit", { prompt: "go" });
  await relay.warmUp();
  return relay;
}
