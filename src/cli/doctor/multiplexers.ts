import type { MuxName } from "../../panes/adapters.ts";
import { multiplexerFor } from "../../panes/multiplexers.ts";
import { currentPane, paneFromId } from "../../panes/pane.ts";
import type { Env } from "../../platform/env.ts";
import { hasCode } from "../../platform/errors.ts";
import { statIfPresent } from "../../platform/files.ts";
import { runTool } from "../../platform/process/run_tool.ts";
import { counted } from "../../platform/text.ts";
import { fail, type Finding, ok, warn } from "./finding.ts";

const OLDEST_TMUX = 3.2;

/** Whether tmux is installed, recent enough and, if it runs, answering. */
export async function checkTmux(env: Env): Promise<Finding> {
  const output = await runTool("tmux", ["-V"], { env, timeoutMs: 3000 }).catch((error: unknown) => {
    if (!hasCode(error, "tool_missing")) throw error;
  });
  if (!output) {
    if (currentPane(env)?.mux === "herdr") return ok("tmux", "not installed, and not needed in herdr");
    return (env.TMUX ? fail : warn)("tmux", "it is not on PATH", "install tmux; threads and leases work without it");
  }
  const version = output.stdout.trim();
  if (parseFloat(version.replace(/^\D+/, "")) < OLDEST_TMUX) {
    return warn("tmux", `${version} is too old for spawn and popups`, `install tmux ${OLDEST_TMUX} or later`);
  }
  return await checkServer("tmux", "%0", env, `${version}, `);
}

/** Whether herdr answers, if it is in use. */
export function checkHerdr(env: Env): Promise<Finding> {
  return checkServer("herdr", "w1:p1", env, "");
}

async function checkServer(mux: MuxName, anyPane: string, env: Env, prefix: string): Promise<Finding> {
  const server = paneFromId(anyPane, env)!;
  const inside = currentPane(env)?.mux === mux;
  if (!inside && !statIfPresent(server.socket)) return ok(mux, `${prefix}no server is running`);
  const answer = await multiplexerFor(server, env).snapshot();
  if (answer.status === "answered") {
    return ok(mux, `${prefix}${counted(answer.panes.length, "pane")} on ${server.socket}`);
  }
  if (answer.status === "stopped" && !inside) return ok(mux, `${prefix}no server is running`);
  const reason = answer.status === "stopped" ? "this shell's server has stopped" : answer.reason;
  return (inside ? fail : warn)(
    mux,
    reason,
    `check that ${mux} runs, is not suspended, and that ${server.socket} can be reached`,
  );
}
