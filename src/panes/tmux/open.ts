import type { Env } from "../../platform/env.ts";
import { BusError } from "../../platform/errors.ts";
import { type OpenRequest, type PaneInfo, requireOpenable, type Snapshot } from "../multiplexer.ts";
import type { PaneRef, ServerRef } from "../pane.ts";
import { literalFormat, outputOf, runTmux } from "./command.ts";
import { tmuxSnapshot } from "./snapshot.ts";

/** Starts a command in a new tmux pane, and a server and a tmux session for it if there are none. */
export async function openTmuxPane(
  server: ServerRef,
  request: OpenRequest,
  { env, newServerEnv }: { env: Env; newServerEnv: Env },
): Promise<PaneRef> {
  requireOpenable(request);
  const snapshot = await tmuxSnapshot(server, env);
  const name = request.window === undefined ? [] : ["-n", literalFormat(request.window)];
  const created = (output: string): PaneRef => {
    const [, instance, id] = /^(\d+) (%\d+)$/m.exec(output) ?? [];
    if (!instance || !id) {
      throw new BusError("unreachable", "tmux opened no pane", { hint: "try starting tmux by hand" });
    }
    return { ...server, instance, id };
  };

  if (snapshot.status !== "answered" || snapshot.panes.length === 0) {
    Deno.mkdirSync(server.socket.replace(/[^/]*$/, "") || ".", { recursive: true, mode: 0o700 });
    // new-session keeps -e for all later panes of the session, but these variables are for this pane alone.
    const forget = Object.keys(request.env).map((variable) => ["set-environment", "-u", "--", variable]);
    return created(
      outputOf(
        await runTmux(server.socket, newServerEnv, [["new-session", ...name, ...paneWords(request)], ...forget]),
      ),
    );
  }

  const near = snapshot.panes.find((pane) => pane.ref.id === request.near);
  const beside = request.window === undefined ? near : paneInWindow(snapshot, request.window, near);
  const anchor = beside ?? near;
  const words = paneWords({ ...request, env: { ...await emptied(server, anchor, request, env), ...request.env } });
  if (beside) {
    // Without -Z, a person who has zoomed into a pane would be thrown out of it.
    const result = await runTmux(server.socket, env, [["split-window", "-Z", "-t", beside.ref.id, ...words]]);
    if (!/no space/.test(result.stderr)) return created(outputOf(result));
  }
  const session = anchor ? ["-t", `${await sessionOf(anchor, env)}:`] : [];
  return created(outputOf(await runTmux(server.socket, env, [["new-window", ...session, ...name, ...words]])));
}

function paneWords({ command, cwd, env }: OpenRequest): string[] {
  const variables = Object.entries(env).flatMap(([variable, value]) => ["-e", `${variable}=${value}`]);
  // tmux hands a command of one word to a shell as a line, and runs one of several words directly.
  const argv = command.length === 1 ? ["/bin/sh", "-c", 'exec "$0"', ...command] : command;
  return ["-d", "-P", "-F", "#{pid} #{pane_id}", "-c", literalFormat(cwd), ...variables, "--", ...argv];
}

/** tmux cannot unset a variable for one pane, so each unwanted one that the pane would inherit gets an empty value. */
async function emptied(
  server: ServerRef,
  anchor: PaneInfo | undefined,
  { unwanted = [] }: OpenRequest,
  env: Env,
): Promise<Record<string, string>> {
  if (unwanted.length === 0) return {};
  // A format finds a variable in the tmux session's environment, else in the server's, as a new pane does.
  const format = unwanted.map((name) => `#{?${name},${name},}`).join(" ");
  const target = anchor ? ["-t", anchor.ref.id] : [];
  const inherited = outputOf(await runTmux(server.socket, env, [["display-message", "-p", ...target, format]]));
  return Object.fromEntries(inherited.split(/\s/).filter(Boolean).map((name) => [name, ""]));
}

function paneInWindow(snapshot: Snapshot, label: string, near: PaneInfo | undefined): PaneInfo | undefined {
  const windows = new Set(snapshot.workspaces.filter((each) => each.label === label).map((each) => each.id));
  return snapshot.panes.findLast((pane) => windows.has(pane.workspace) && (!near || pane.session === near.session));
}

async function sessionOf({ ref }: PaneInfo, env: Env): Promise<string> {
  return outputOf(await runTmux(ref.socket, env, [["display-message", "-p", "-t", ref.id, "#{session_id}"]])).trim();
}
