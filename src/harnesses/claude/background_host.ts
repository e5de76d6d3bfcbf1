import { lastPathPart, shellQuote } from "../../platform/text.ts";
import type { BackgroundHost, HostedSession } from "../harness.ts";
import { textAt, valueAt } from "../payload.ts";

/** Claude Code's background host. No event names the session that a moved one continues, but the job's file does. */
export const BACKGROUND_HOST: BackgroundHost = {
  variables: ["CLAUDE_JOB_DIR", "CLAUDE_PID"],
  sessionOf({ CLAUDE_JOB_DIR: directory, CLAUDE_PID: pid }, session): HostedSession | undefined {
    if (!directory || !pid) return undefined;
    const [job, status] = [lastPathPart(directory), directory.replace(/jobs\/[^/]+$/, `sessions/${Number(pid)}.json`)];
    const [process, state] = [readJson(status), readJson(`${directory}/state.json`)];
    // A Claude Code that the session's shell starts inherits the directory.
    const isJob = textAt(process, "jobId") === job || (session && textAt(state, "resumeSessionId") === session);
    if (!isJob) return undefined;
    return { job, movedFrom: textAt(state, "movedFromSessionId"), spare: !state, pid: Number(pid), status };
  },
  exportVariables({ CLAUDE_ENV_FILE: file }, variables): void {
    const lines = Object.entries(variables).map(([name, value]) => `export ${name}=${shellQuote(value)}\n`);
    if (file) Deno.writeTextFileSync(file, lines.join(""), { append: true });
  },
  isOnShow(status): boolean {
    const process = readJson(status);
    return process !== undefined && valueAt(process, "unwatched") !== true;
  },
};

function readJson(path: string): unknown {
  try {
    return JSON.parse(Deno.readTextFileSync(path));
  } catch {
    return undefined;
  }
}
