import { readAnyScreen } from "../../harnesses/any_screen.ts";
import type { Harness } from "../../harnesses/harness.ts";
import type { ScreenReader, ScreenReading } from "../../harnesses/screen.ts";
import type { Env } from "../../platform/env.ts";
import { BusError, hasCode } from "../../platform/errors.ts";
import { probeProcess, type ProcessRef, processTable } from "../../platform/process/processes.ts";
import { sleep } from "../../platform/timers.ts";
import { harnessInPane, judgeKeyboard, type Keyboard } from "./keyboard.ts";
import { type Refusal, refuse } from "./refusal.ts";
import type { Capture, PaneInfo } from "../multiplexer.ts";
import { multiplexerFor } from "../connect.ts";
import type { PaneRef } from "../pane.ts";
import { parseScreen } from "../parse_screen.ts";
import { readPaneScreen } from "../read_screen.ts";
import { isShell, runsWrappedProgram } from "../shell.ts";
import { requirePane, snapshots } from "../snapshots.ts";

const POLL_MS = 40;

/** A pane and its agent at one moment. */
export interface PaneView {
  info: PaneInfo;
  /** A shell would read what is typed. */
  atShell: boolean;
  keyboard: Keyboard;
  /** What made sense of the screen. */
  reader: ScreenReader;
  /** Empty at a shell, where any box or menu on the screen is left over from a program that has ended. */
  reading: ScreenReading;
  /** The screen's content, to tell whether it has changed. */
  text: string;
  /** The agent's reported state. */
  state: string | undefined;
}

/** What a pane's agent has on record. */
export interface RecordedAgent {
  state: string;
  /** Its kind. */
  agent?: string | null;
  process?: ProcessRef;
  /** Has `hosting` if its session runs in a background host, and its pane can be turned to another session. */
  memory?: { hosting?: { status: string } };
}

/** What it takes to read a pane and its agent. */
export interface PaneViewOptions {
  env: Env;
  /** Reads the agent's record from the store. It is called again under the pane's lock and before each Enter. */
  readAgent?: () => RecordedAgent | undefined | Promise<RecordedAgent | undefined>;
  /** Whatever runs in the pane is the target, be it a shell: true for a raw pane id or a shell that reported itself. */
  anyProgram?: boolean;
}

interface CapturedPane {
  info: PaneInfo;
  capture: Capture;
}

/** Reads the pane of a view again until `enough` says so or `ms` have passed, and returns the last reading. */
export async function watchPane(
  { info, reader }: PaneView,
  { env, ms }: { env: Env; ms: number },
  enough: (reading: ScreenReading, text: string) => boolean | Promise<boolean>,
): Promise<Pick<PaneView, "reading" | "text">> {
  const deadline = performance.now() + ms;
  while (true) {
    const late = performance.now() >= deadline;
    const seen = await readPaneScreen(info.ref, env, reader);
    if (await enough(seen.reading, seen.text) || late) return seen;
    await sleep(POLL_MS);
  }
}

/** Gathers all that the checks judge, or the refusal for a pane that is gone or cannot be seen. */
export async function readPane(pane: PaneRef, options: PaneViewOptions): Promise<PaneView | Refusal> {
  const agent = await options.readAgent?.();
  try {
    return viewOf(await capturePane(pane, options.env), agent, options);
  } catch (error) {
    if (!(error instanceof BusError)) throw error;
    return refuse(hasCode(error, "gone") ? "gone" : "unreachable", error.message);
  }
}

/** The coding agent that has a pane's foreground or is suspended in it, going by its processes. */
export async function findHarnessIn(pane: PaneRef, env: Env): Promise<Harness | undefined> {
  const found = (await snapshots([pane], env)).pane(pane);
  if (found.status !== "present") return undefined;
  const { pid } = { ...found.info, ...await multiplexerFor(pane, env).foreground?.(found.info) };
  return harnessInPane(processTable(), pid);
}

async function capturePane(pane: PaneRef, env: Env): Promise<CapturedPane> {
  const mux = multiplexerFor(pane, env);
  const found = await requirePane(pane, env);
  const info = { ...found, ...await mux.foreground?.(found) };
  return { info, capture: await mux.capture(info.ref.id, { styles: true }) };
}

function viewOf(
  { info, capture }: CapturedPane,
  agent: RecordedAgent | undefined,
  { env, anyProgram }: PaneViewOptions,
): PaneView {
  const liveness = agent?.process && probeProcess(agent.process, env);
  const keyboard = keyboardOf(info, anyProgram ? undefined : agent, liveness);
  const own = keyboard.harness && readerOf(keyboard.harness, agent);
  const reader: ScreenReader = own && !anyProgram ? own : (screen) => readAnyScreen(screen, own);
  const reading = reader(parseScreen(capture));
  const mayRunAgent = reading.draft !== undefined || reading.menu !== undefined || liveness === "alive" ||
    keyboard.found;
  const atShell = isShell(info.command) && !(mayRunAgent && info.pid !== undefined && runsWrappedProgram(info.pid));
  const state = liveness === "dead" ? "ended" : agent?.state;
  return { info, atShell, keyboard, reader, reading: atShell ? {} : reading, text: capture.text, state };
}

export function readerOf({ readScreen, backgroundHost }: Harness, agent: RecordedAgent | undefined): ScreenReader {
  const status = agent?.memory?.hosting?.status;
  return (screen) => {
    const reading = readScreen(screen);
    return !status || reading.view || backgroundHost?.isOnShow(status) ? reading : { view: "another session" };
  };
}

function keyboardOf(info: PaneInfo, agent: RecordedAgent | undefined, liveness: string | undefined): Keyboard {
  return judgeKeyboard(processTable(), info.pid, {
    kind: (agent?.agent || info.agent?.kind || undefined)?.toLowerCase(),
    pid: liveness === "alive" ? agent?.process?.pid : undefined,
    exited: liveness === "dead",
  });
}
