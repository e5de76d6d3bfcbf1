import type { Env } from "../../platform/env.ts";
import type { ProcessInfo } from "../../platform/process/processes.ts";
import type { MultiplexerAdapter } from "../adapter.ts";
import { PANE_ID } from "./command.ts";
import { Herdr } from "./herdr.ts";
import { herdrName } from "./text.ts";

// A release is downloaded as `herdr-linux-x86_64` or the like, and may be run under that name.
const SERVER_COMMAND = /^herdr($|-linux-|-macos-)/;

/** What is known about herdr. The instance of a pane is its terminal's id, which no variable holds. */
export const herdr: MultiplexerAdapter<"herdr"> = {
  name: "herdr",
  workspaceWord: "workspace",
  variables: {
    pane: "HERDR_PANE_ID",
    server: ["HERDR_ENV", "HERDR_PANE_ID", "HERDR_SOCKET_PATH"],
    personal: ["HERDR_ENV", "HERDR_PANE_ID", "HERDR_TAB_ID", "HERDR_WORKSPACE_ID"],
    other: ["HERDR_SESSION", "XDG_CONFIG_HOME"],
    all: /^HERDR_/,
  },
  paneIdForm: PANE_ID,
  keepsIdOnMove: false,
  detectsAgents: true,
  showsAgentNames: true,
  labelFor: herdrName,
  serverIn: (env) => ({ socket: env.HERDR_SOCKET_PATH || defaultSocket(env), instance: "" }),
  // Its TERM is that of any terminal, so it shows nothing either way.
  nestingRank: () => 0,
  variablesFor: (pane, workspace) => ({
    HERDR_SOCKET_PATH: pane.socket,
    HERDR_PANE_ID: pane.id,
    HERDR_WORKSPACE_ID: workspace,
  }),
  isServerOf: (_pane, process, child) => SERVER_COMMAND.test(process.command) || hasAdopted(process, child),
  inPopup: () => false,
  installation: () => Promise.resolve(undefined),
  connect: (server, env) => new Herdr(server, env),
};

function defaultSocket(env: Env): string {
  const config = `${env.XDG_CONFIG_HOME || `${env.HOME ?? ""}/.config`}/herdr`;
  return `${env.HERDR_SESSION ? `${config}/sessions/${env.HERDR_SESSION}` : config}/herdr.sock`;
}

// herdr's live handoff ends the server that started a pane, whose first process then passes to the system's init.
function hasAdopted(parent: ProcessInfo, child: ProcessInfo | undefined): boolean {
  const isInit = parent.pid === 1 || parent.command === "systemd";
  return isInit && child?.terminal !== undefined && (child.session ?? child.group) === child.pid;
}
