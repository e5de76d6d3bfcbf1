import type { Env } from "../../platform/env.ts";
import { BusError, causeOf } from "../../platform/errors.ts";
import { hostNames } from "../../platform/machine/name.ts";
import type { CallLimits, PaneInfo, SnapshotResult, WorkspaceInfo } from "../multiplexer.ts";
import type { ServerRef } from "../pane.ts";
import { isShell } from "../shell.ts";
import { outputOf, runTmux, serverStopped, uniqueMark } from "./command.ts";

/** The pane option that holds a label. Programs overwrite a pane's title at will, so the title alone would not last. */
export const LABEL_OPTION: string = "@muxbus_label";

const FORMATS = {
  id: "pane_id",
  window: "window_id",
  session: "session_name",
  index: "window_index",
  windowName: "window_name",
  renames: "automatic-rename",
  label: LABEL_OPTION,
  title: "pane_title",
  defaultTitle: "host",
  cwd: "pane_current_path",
  command: "pane_current_command",
  pid: "pane_pid",
  dead: "pane_dead",
  inMode: "pane_in_mode",
  inputOff: "pane_input_off",
  activity: "window_activity",
};
type Row = Record<keyof typeof FORMATS, string>;

/** Asks a tmux server for all its panes and windows. */
export async function tmuxSnapshot(server: ServerRef, env: Env, limits?: CallLimits): Promise<SnapshotResult> {
  const mark = uniqueMark();
  const format = Object.values(FORMATS).map((name) => `#{${name}}${mark}`).join("");
  try {
    const result = await runTmux(server.socket, env, [
      ["display-message", "-p", `#{pid}${mark}`],
      ["list-panes", "-a", "-F", format],
    ], limits);
    if (serverStopped(result)) return { status: "stopped" };
    const sessionless = /^no (current target|sessions)/.test(result.stderr);
    const [instance = "", ...lines] = (sessionless ? result.stdout : outputOf(result)).split(`${mark}\n`);
    const rows = lines.slice(0, -1).map((line) => parseRow(line.split(mark)));
    // A server that exits in mid-answer can leave a client with status 0 and part of the list.
    if (!/^\d+$/.test(instance) || lines.at(-1) !== "" || (rows.length === 0 && !sessionless)) {
      throw new BusError("unreachable", "tmux gave an incomplete answer");
    }
    return {
      status: "answered",
      instance,
      panes: rows.map((row) => paneOf(row, server, instance, env)),
      workspaces: [...new Map(rows.map((row) => [row.window, windowOf(row)])).values()],
    };
  } catch (error) {
    return { status: "unreachable", reason: causeOf(error) };
  }
}

function parseRow(values: string[]): Row {
  return Object.fromEntries(Object.keys(FORMATS).map((field, index) => [field, values[index] ?? ""])) as Row;
}

function paneOf(row: Row, server: ServerRef, instance: string, env: Env): PaneInfo {
  // tmux titles a new pane with the host name of that moment.
  const isUntitled = row.title === row.defaultTitle || hostNames(env).includes(row.title);
  return {
    ref: { ...server, instance, id: row.id },
    workspace: row.window,
    session: row.session,
    where: `${row.session}:${row.index} ${row.windowName}`,
    label: row.label || (isUntitled ? "" : row.title),
    cwd: row.cwd,
    command: row.command,
    pid: Number(row.pid) || undefined,
    dead: row.dead === "1",
    inCopyMode: Number(row.inMode) > 0,
    inputOff: row.inputOff === "1",
    outputAt: Number(row.activity) * 1000 || undefined,
  };
}

function windowOf(row: Row): WorkspaceInfo {
  // Naming a window turns automatic-rename off. Where it is off for all windows, the unnamed keep their shell's name.
  return { id: row.window, label: row.windowName, named: row.renames === "0" && !isShell(row.windowName) };
}
