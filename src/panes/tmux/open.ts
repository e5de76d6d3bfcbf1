import type { Env } from "../../platform/env.ts";
import { BusError } from "../../platform/errors.ts";
import { type OpenRequest, type PaneInfo, requireOpenable, type Snapshot } from "../multiplexer.ts";
import type { PaneRef, ServerRef } from "../pane.ts";
import { placeFor, type Tile, type Windows } from "../tiling.ts";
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
    const session = ["new-session", ...nameWords(request.window), ...paneWords(request)];
    return created(outputOf(await runTmux(server.socket, newServerEnv, [session, ...forget])));
  }

  const near = snapshot.panes.find((pane) => pane.ref.id === request.near);
  const windows = await windowsOf(server, snapshot, near, env);
  const place = placeFor(request.window, windows);
  // The windows of one name stay together, even for a caller that is in no tmux session.
  const anchor = "pane" in place ? place.pane : near?.ref.id ?? windows.named(request.window ?? "")?.[0]?.id;
  const words = paneWords({ ...request, env: { ...await emptied(server, anchor, request, env), ...request.env } });
  if ("pane" in place) {
    // -Z keeps a person in the pane that they have zoomed into, but it would zoom any other window.
    const zoom = await show(server, place.pane, "#{window_zoomed_flag}", env) === "1" ? ["-Z"] : [];
    const split = ["split-window", ...zoom, place.direction === "right" ? "-h" : "-v", "-t", place.pane];
    return created(outputOf(await runTmux(server.socket, env, [[...split, ...words]])));
  }
  const session = anchor ? ["-t", `${await show(server, anchor, "#{session_id}", env)}:`] : [];
  const newWindow = ["new-window", ...session, ...nameWords(place.window)];
  return created(outputOf(await runTmux(server.socket, env, [[...newWindow, ...words]])));
}

function nameWords(window: string | undefined): string[] {
  return window === undefined ? [] : ["-n", literalFormat(window)];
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
  anchor: string | undefined,
  { unwanted = [] }: OpenRequest,
  env: Env,
): Promise<Record<string, string>> {
  if (unwanted.length === 0) return {};
  // A format finds a variable in the tmux session's environment, else in the server's, as a new pane does.
  const format = unwanted.map((name) => `#{?${name},${name},}`).join(" ");
  const target = anchor ? ["-t", anchor] : [];
  const inherited = outputOf(await runTmux(server.socket, env, [["display-message", "-p", ...target, format]]));
  return Object.fromEntries(inherited.split(/\s/).filter(Boolean).map((name) => [name, ""]));
}

/** The windows of the caller's tmux session, or of all. Only a layout tells the size that a zoomed pane really has. */
async function windowsOf(
  server: ServerRef,
  snapshot: Snapshot,
  near: PaneInfo | undefined,
  env: Env,
): Promise<Windows> {
  const list = ["list-windows", "-a", "-F", "#{window_id} #{window_layout}"];
  const layouts = outputOf(await runTmux(server.socket, env, [list])).split("\n");
  const tilesOf = (window: string): Tile[] =>
    [...layouts.find((line) => line.startsWith(`${window} `))?.matchAll(/(\d+)x(\d+),\d+,\d+,(\d+)/g) ?? []]
      .map(([, columns, rows, id]) => ({ id: `%${id}`, columns: Number(columns), rows: Number(rows) }));
  return {
    own: near && tilesOf(near.workspace),
    ownName: snapshot.workspaces.find(({ id, named }) => named && id === near?.workspace)?.label,
    named(name): Tile[] | undefined {
      const ids = new Set(snapshot.workspaces.filter(({ label }) => label === name).map(({ id }) => id));
      const pane = snapshot.panes.findLast((each) =>
        ids.has(each.workspace) && (!near || each.session === near.session)
      );
      return pane && tilesOf(pane.workspace);
    },
  };
}

async function show({ socket }: ServerRef, pane: string, format: string, env: Env): Promise<string> {
  return outputOf(await runTmux(socket, env, [["display-message", "-p", "-t", pane, format]])).trim();
}
