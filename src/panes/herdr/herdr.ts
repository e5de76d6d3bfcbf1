import type { Key } from "../../harnesses/keys.ts";
import type { Env } from "../../platform/env.ts";
import { BusError, hasCode } from "../../platform/errors.ts";
import { HerdrCommand, herdrPaneId } from "./command.ts";
import { openHerdrPane } from "./open.ts";
import { getForeground, getPane } from "./replies.ts";
import { herdrSnapshot } from "./snapshot.ts";
import { callHerdrSocket } from "./socket.ts";
import { argumentPieces, herdrKey, herdrName, PASTE_END, PASTE_START } from "./text.ts";
import type {
  CallLimits,
  Capture,
  CaptureOptions,
  Multiplexer,
  OpenRequest,
  PaneInfo,
  PasteOptions,
  SnapshotResult,
} from "../multiplexer.ts";
import type { PaneRef, ServerRef } from "../pane.ts";

const MAX_ROWS = 1000;
const USUAL_ROWS = 50;

/** One herdr server, of version 0.8.2 or later. */
export class Herdr implements Multiplexer {
  readonly senderGapMs: number = 500;
  readonly #server: ServerRef;
  readonly #env: Env;
  readonly #herdr: HerdrCommand;

  constructor(server: ServerRef, env: Env) {
    this.#server = server;
    this.#env = env;
    this.#herdr = new HerdrCommand(server.socket, env);
  }

  snapshot(inherited: string[] = [], limits?: CallLimits): Promise<SnapshotResult> {
    return herdrSnapshot(this.#server, new HerdrCommand(this.#server.socket, this.#env, limits), inherited);
  }

  async foreground({ ref, agent }: PaneInfo): Promise<Pick<PaneInfo, "command" | "pid">> {
    const { command, pid } = await getForeground(this.#herdr, ref.id);
    // Every herdr pane starts as a shell, so that is what it runs unless something shows otherwise.
    return { command: command || agent?.kind || "sh", pid };
  }

  // The source `visible` follows a person's scrolling, and so can hide a draft or a menu. These all end at the live
  // screen: `detection` is just that but has no styles, and `recent` is as many of the last rows as are asked for.
  async capture(pane: string, { history = 0, join, styles }: CaptureOptions = {}): Promise<Capture> {
    const read = async (...flags: string[]): Promise<Capture> => ({
      text: await this.#herdr.text("pane", "read", herdrPaneId(pane), ...flags),
    });
    const found = history > 0 || join || styles ? await getPane(this.#herdr, pane) : undefined;
    // For an agent's history as plain text, herdr would scroll the agent's own screen with mouse events.
    if (!found || (found.agent && !styles)) {
      return { ...await read("--source", "detection"), ...(found && history > 0 && { noScrollback: true }) };
    }
    const rows = Math.min(history + (found.scroll?.viewport_rows ?? USUAL_ROWS), MAX_ROWS);
    const source = join ? "recent-unwrapped" : "recent";
    return await read("--source", source, "--lines", `${rows}`, "--format", styles ? "ansi" : "text");
  }

  // herdr reads one pane a call.
  async captureScreens(panes: PaneInfo[]): Promise<Map<string, Capture>> {
    const captures = new Map<string, Capture>();
    await Promise.all(panes.map(async ({ ref: { id }, rows = USUAL_ROWS }) => {
      const flags = ["--source", "recent", "--lines", `${Math.min(rows, MAX_ROWS)}`, "--format", "ansi"];
      try {
        captures.set(id, { text: await this.#herdr.text("pane", "read", herdrPaneId(id), ...flags) });
      } catch (error) {
        if (!hasCode(error, "gone")) throw error;
      }
    }));
    return captures;
  }

  // `agent prompt` and `pane run` press Enter by themselves, without reading the screen after the text.
  async paste(pane: string, text: string, { bracketed }: PasteOptions = {}): Promise<void> {
    if (text === "") return;
    const pieces = argumentPieces(bracketed ? `${PASTE_START}${text}${PASTE_END}` : text);
    const send = (piece: string): Promise<string> => this.#herdr.text("pane", "send-text", herdrPaneId(pane), piece);
    for (const [index, piece] of pieces.entries()) {
      await send(piece).catch(async (error: unknown) => {
        // Inside an open paste, the program would swallow whatever a person types next.
        if (bracketed && index > 0 && !hasCode(error, "gone")) await send(PASTE_END).catch(() => {});
        throw error;
      });
    }
  }

  async press(pane: string, keys: Key[]): Promise<void> {
    if (keys.length > 0) await this.#herdr.text("pane", "send-keys", herdrPaneId(pane), ...keys.map(herdrKey));
  }

  async focus(pane: string): Promise<void> {
    const { pane_id, agent } = await getPane(this.#herdr, pane);
    if (agent) await this.#herdr.text("agent", "focus", pane_id);
    else await callHerdrSocket(this.#server.socket, "pane.focus", { pane_id });
  }

  open(request: OpenRequest): Promise<PaneRef> {
    return openHerdrPane(this.#server, this.#herdr, request);
  }

  async closePane(pane: string): Promise<void> {
    await this.#herdr.text("pane", "close", herdrPaneId(pane));
  }

  async closeWorkspace(workspace: string): Promise<void> {
    // herdr takes a bare number for a position in its list.
    if (!/^w[0-9A-Z]+$/.test(workspace)) throw new BusError("gone", `herdr has no workspace "${workspace}"`);
    await callHerdrSocket(this.#server.socket, "workspace.close", { workspace_id: workspace });
  }

  async setLabel(pane: string, label: string | undefined): Promise<void> {
    // Unlike the pane commands, the agent commands do not know the id that a pane had before it moved.
    const { pane_id, agent } = await getPane(this.#herdr, pane);
    // herdr names only agents, so a plain shell goes without.
    if (agent) await this.#herdr.text("agent", "rename", pane_id, label ? herdrName(label) : "--clear");
  }
}
