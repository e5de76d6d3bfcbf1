import * as v from "valibot";
import { BusError } from "../../platform/errors.ts";
import { removeIfPresent } from "../../platform/files.ts";
import { shellQuote } from "../../platform/text.ts";
import type { HerdrCommand } from "./command.ts";
import { getPane, type HerdrPane, type HerdrState, PANE } from "./replies.ts";
import { supportedState } from "./snapshot.ts";
import { callHerdrSocket } from "./socket.ts";
import { type OpenRequest, requireOpenable } from "../multiplexer.ts";
import type { PaneRef, ServerRef } from "../pane.ts";
import { isPortableLine, writeStartScript } from "../shell_line.ts";
import { placeFor, type Tile } from "../tiling.ts";

/** Starts a command in a new herdr pane. herdr opens only shells, so the command is typed into one and replaces it. */
export async function openHerdrPane(server: ServerRef, herdr: HerdrCommand, request: OpenRequest): Promise<PaneRef> {
  const { command, cwd, env, unwanted = [] } = request;
  requireOpenable(request);
  const variables = Object.entries(env).map(([name, value]) => `${name}=${value}`);
  const removals = unwanted.flatMap((name) => ["-u", name]);
  const line = `exec env ${[...removals, ...variables, ...command].map(shellQuote).join(" ")}`;
  const pane = await newShell(server, herdr, { ...request, cwd: Deno.realPathSync(cwd) });
  let script: string | undefined;
  try {
    if (!isPortableLine(line)) script = writeStartScript(line);
    await herdr.text("pane", "run", pane.pane_id, script ? `exec /bin/sh ${shellQuote(script)}` : line);
  } catch (error) {
    await herdr.text("pane", "close", pane.pane_id).catch(() => {});
    if (script) removeIfPresent(script);
    throw error;
  }
  return { ...server, instance: pane.terminal_id, id: pane.pane_id };
}

async function newShell(server: ServerRef, herdr: HerdrCommand, request: OpenRequest): Promise<HerdrPane> {
  const { cwd, near, window } = request;
  const state = await supportedState(herdr);
  if (request.ownWorkspace) {
    const created = await callHerdrSocket(server.socket, "workspace.create", { cwd, label: window ?? "" });
    return v.parse(v.object({ root_pane: PANE }), created).root_pane;
  }
  const own = near === undefined ? undefined : await getPane(herdr, near);
  const workspace = own?.workspace_id ?? state.focused_workspace_id ?? state.workspaces[0]?.workspace_id;
  if (!workspace) throw new BusError("no_pane", "herdr has no workspace", { hint: "open one in herdr first" });
  const place = placeFor(window, {
    own: own && tilesOf(state, own.tab_id),
    named(name): Tile[] | undefined {
      const tab = state.tabs.find((each) => each.workspace_id === workspace && each.label === name);
      return tab && tilesOf(state, tab.tab_id);
    },
  });
  if ("pane" in place) {
    const flags = ["--direction", place.direction, "--cwd", cwd];
    return (await herdr.ask(v.object({ pane: PANE }), "pane", "split", place.pane, ...flags)).pane;
  }
  const flags = [
    "--workspace",
    workspace,
    "--cwd",
    cwd,
    ...place.window === undefined ? [] : ["--label", place.window],
  ];
  return (await herdr.ask(v.object({ root_pane: PANE }), "tab", "create", ...flags)).root_pane;
}

function tilesOf({ layouts }: HerdrState, tab: string): Tile[] {
  const panes = layouts.find(({ tab_id }) => tab_id === tab)?.panes ?? [];
  return panes.map(({ pane_id, rect }) => ({ id: pane_id, columns: rect.width, rows: rect.height }));
}
