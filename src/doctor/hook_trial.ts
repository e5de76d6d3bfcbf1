import { listAgents } from "../agents/registry/records.ts";
import { readPolicy } from "../agents/registry/policy.ts";
import { defaultSocket } from "../client/address.ts";
import type { Harness } from "../harnesses/harness.ts";
import { belongsToAgent } from "../harnesses/variables.ts";
import { MULTIPLEXERS } from "../panes/adapters.ts";
import type { Env } from "../platform/env.ts";
import { hasCode } from "../platform/errors.ts";
import { runTool } from "../platform/process/run_tool.ts";
import { firstChars, oneLine } from "../platform/text.ts";
import { listenSocket } from "../platform/unix_socket.ts";
import { openStore } from "../store/store.ts";

// What setup asks the agents to allow a hook.
const HOOK_MS = 10_000;

/** Runs a hook's shell line with a prompt event, on a bus made for the trial. Returns what went wrong, if anything. */
export async function tryHook(command: string, { kind, setup }: Harness, callerEnv: Env): Promise<string | undefined> {
  const scratch = Deno.makeTempDirSync({ prefix: "muxbus-" });
  const env = { ...withoutBus(callerEnv), MUXBUS_HOME: scratch, MUXBUS_ID: "doctor" };
  const options = { env, cwd: scratch, timeoutMs: HOOK_MS, input: JSON.stringify(setup.samplePrompt) };
  try {
    // A hook starts no daemon while something listens there. Where that is forbidden, no daemon could run either.
    await listenSocket(defaultSocket(env)).catch(() => {});
    const { code, stdout } = await runTool("/bin/sh", ["-c", command], options);
    if (await hasReport(env)) {
      if (code !== 0) return `it exits with status ${code}`;
      return isReply(stdout) ? undefined : `it prints what is no reply: ${excerpt(stdout)}`;
    }
    // The wired line hides every failure, so the cause has to be asked for.
    const { stderr } = await runTool("/bin/sh", ["-c", `MUXBUS_DEBUG=1 muxbus hook --agent ${kind}`], options);
    return `it records nothing${stderr.trim() && `: ${excerpt(stderr)}`}`;
  } catch (error) {
    if (hasCode(error, "tool_timeout")) return `it does not end within ${HOOK_MS / 1000}s`;
    throw error;
  } finally {
    Deno.removeSync(scratch, { recursive: true });
  }
}

/** The variables without any that could lead a hook to the user's bus, pane or session. */
function withoutBus(env: Env): Env {
  const leadsThere = (name: string): boolean =>
    /^(MUXBUS|HERDLET|BERMUDA)_/.test(name) || belongsToAgent(name) ||
    MULTIPLEXERS.some(({ variables }) => variables.all.test(name));
  return Object.fromEntries(Object.entries(env).filter(([name]) => !leadsThere(name)));
}

async function hasReport(env: Env): Promise<boolean> {
  const store = openStore(env);
  try {
    return (await store.read((reader) => listAgents(reader, readPolicy(env)))).length > 0;
  } finally {
    store.close();
  }
}

function isReply(output: string): boolean {
  try {
    return typeof JSON.parse(output.trim() || "{}") === "object";
  } catch {
    return false;
  }
}

function excerpt(output: string): string {
  return firstChars(oneLine(output), 200);
}
