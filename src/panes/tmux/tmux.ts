import { isNamedKey, type Key, type NamedKey } from "../../harnesses/keys.ts";
import type { Env } from "../../platform/env.ts";
import { BusError } from "../../platform/errors.ts";
import {
  type CallLimits,
  type Capture,
  type CaptureOptions,
  deadPaneError,
  type Multiplexer,
  type OpenRequest,
  type PaneInfo,
  type SnapshotResult,
} from "../multiplexer.ts";
import type { PaneRef, ServerRef } from "../pane.ts";
import { captureOf, captureScreens, SCREEN_FACTS } from "./capture.ts";
import { literalFormat, outputOf, runTmux } from "./command.ts";
import { openTmuxPane } from "./open.ts";
import { LABEL_OPTION, tmuxSnapshot } from "./snapshot.ts";

/** The form of a pane's id. */
export const PANE_ID: RegExp = /^%\d+$/;

const KEY_BYTES: Readonly<Record<NamedKey, string>> = {
  "enter": "\r",
  "escape": "\x1b",
  "up": "\x1b[A",
  "down": "\x1b[B",
  "right": "\x1b[C",
  "left": "\x1b[D",
  "shift+left": "\x1b[1;2D",
  "ctrl+o": "\x0f",
  "ctrl+]": "\x1d",
};
// tmux reads the number of history lines as a C int, and takes a larger one for 0.
const MAX_HISTORY = 2 ** 31 - 1;

/** One tmux server, of version 3.2 or later. */
export class Tmux implements Multiplexer {
  readonly #server: ServerRef;
  readonly #env: Env;
  readonly #newServerEnv: Env;
  #pasteFlags: string | undefined;

  constructor(server: ServerRef, env: Env, newServerEnv: Env) {
    this.#server = server;
    this.#env = env;
    this.#newServerEnv = newServerEnv;
  }

  snapshot(_inherited?: string[], limits?: CallLimits): Promise<SnapshotResult> {
    return tmuxSnapshot(this.#server, this.#env, limits);
  }

  async capture(pane: string, { history = 0, join, styles }: CaptureOptions = {}): Promise<Capture> {
    const flags = [...(join ? ["-J"] : []), ...(styles ? ["-e"] : [])];
    const output = await this.#run([
      ["display-message", "-p", "-t", paneId(pane), SCREEN_FACTS],
      ["capture-pane", "-p", "-t", pane, "-S", String(-Math.min(history, MAX_HISTORY)), ...flags],
    ]);
    const end = output.indexOf("\n");
    return captureOf(output.slice(end + 1), output.slice(0, end), history);
  }

  captureScreens(panes: PaneInfo[]): Promise<Map<string, Capture>> {
    return captureScreens(this.#server.socket, this.#env, panes.map(({ ref }) => ref.id));
  }

  async paste(pane: string, text: string): Promise<void> {
    if (text !== "") await this.#write(pane, text, true);
  }

  // send-keys would feed copy mode instead of the program, and with synchronize-panes every pane of the window.
  async press(pane: string, keys: Key[]): Promise<void> {
    for (const key of keys) await this.#write(pane, isNamedKey(key) ? KEY_BYTES[key] : key, false);
  }

  async focus(pane: string): Promise<void> {
    const commands = ["select-window", "select-pane", "switch-client"].map((verb) => [verb, "-t", paneId(pane)]);
    const result = await runTmux(this.#server.socket, this.#env, commands);
    if (!result.stderr.startsWith("no current client")) outputOf(result);
  }

  async open(request: OpenRequest): Promise<PaneRef> {
    const pane = await openTmuxPane(this.#server, request, { env: this.#env, newServerEnv: this.#newServerEnv });
    if (request.inputOff) outputOf(await runTmux(pane.socket, this.#env, [["select-pane", "-d", "-t", pane.id]]));
    return pane;
  }

  async closePane(pane: string): Promise<void> {
    await this.#run([["kill-pane", "-t", paneId(pane)]]);
  }

  async closeWorkspace(workspace: string): Promise<void> {
    await this.#run([["kill-window", "-t", exactId(workspace, /^@\d+$/, "window")]]);
  }

  async setLabel(pane: string, label: string | undefined): Promise<void> {
    await this.#run([
      ["set-option", "-p", "-t", paneId(pane), ...(label ? [LABEL_OPTION, label] : ["-u", LABEL_OPTION])],
      ["select-pane", "-t", pane, "-T", label ? literalFormat(label) : "#{host}"],
    ]);
  }

  async #write(pane: string, bytes: string, asPaste: boolean): Promise<void> {
    const buffer = `muxbus-${crypto.randomUUID()}`;
    const write = `paste-buffer -t ${paneId(pane)} -b ${buffer} ${this.#pasteFlags ??= await this.#askPasteFlags()}`;
    // In copy mode tmux leaves out the marks around a paste, and each line would be submitted by itself.
    const deliver = asPaste ? `copy-mode -q -t ${pane} ; ${write} -p` : write;
    try {
      // Pasting into a dead pane crashes some versions of tmux, so the server itself checks just before.
      const output = await this.#run([
        ["load-buffer", "-b", buffer, "-"],
        ["if-shell", "-F", "-t", pane, "#{pane_dead}", "display-message -p dead", deliver],
      ], bytes);
      if (output !== "") throw deadPaneError(`the program in pane ${pane} has ended`);
    } catch (error) {
      await this.#run([["delete-buffer", "-b", buffer]]).catch(() => {});
      throw error;
    }
  }

  // From 3.7, tmux spells out control characters unless given -S, so an arrow key would arrive as "^[[B".
  // Older servers refuse that flag.
  async #askPasteFlags(): Promise<string> {
    return /\[-[a-zA-Z]*S/.test(await this.#run([["list-commands", "paste-buffer"]])) ? "-drS" : "-dr";
  }

  async #run(commands: string[][], input?: string): Promise<string> {
    return outputOf(await runTmux(this.#server.socket, this.#env, commands, { input }));
  }
}

function paneId(id: string): string {
  return exactId(id, PANE_ID, "pane");
}

// tmux takes any other target, even an empty one, as a name or a pattern and picks something that fits.
function exactId(id: string, form: RegExp, what: string): string {
  if (!form.test(id)) throw new BusError("gone", `tmux has no ${what} with the id "${id}"`);
  return id;
}
