import { readAnyScreen } from "../../harnesses/any_screen.ts";
import type { Harness } from "../../harnesses/harness.ts";
import { findHarness } from "../../harnesses/harnesses.ts";
import type { ScreenReader, ScreenReading } from "../../harnesses/screen.ts";
import type { Env } from "../../platform/env.ts";
import { BusError, hasCode } from "../../platform/errors.ts";
import {
  allProcesses,
  argumentsOf,
  probeProcess,
  type ProcessRef,
  readsTerminal,
} from "../../platform/process/processes.ts";
import { sleep } from "../../platform/timers.ts";
import { type PaneView, type Refusal, refuse } from "./guards.ts";
import { judgeKeyboard, type Keyboard } from "./keyboard.ts";
import type { PaneInfo } from "../multiplexer.ts";
import { multiplexerFor } from "../multiplexers.ts";
import type { PaneRef } from "../pane.ts";
import { parseScreen } from "../parse_screen.ts";
import { isShell, runsWrappedProgram } from "../shell.ts";
import { requirePane } from "../snapshots.ts";

const POLL_MS = 40;

/** What a pane's agent has on record. */
export interface Addressee {
  state: string;
  /** The kind of program. */
  agent?: string | null;
  process?: ProcessRef;
  /** Has `hosting` if its session runs in a background host, and its pane can be turned to another session. */
  memory?: { hosting?: { status: string } };
}

/** What it takes to look at a pane and its agent. */
export interface PaneViewOptions {
  env: Env;
  /** The agent's record. It is asked afresh under the pane's lock and before each Enter, so read it from the store. */
  addressee?: () => Addressee | undefined | Promise<Addressee | undefined>;
  /** Whatever runs in the pane is meant, be it a shell: true for a raw pane id or a shell that reported itself. */
  anyProgram?: boolean;
}

/** Reads a pane's screen alone, which takes one call. */
export async function readPaneScreen(
  pane: PaneRef,
  env: Env,
  reader: ScreenReader,
): Promise<Pick<PaneView, "reading" | "text">> {
  const capture = await multiplexerFor(pane, env).capture(pane.id, { styles: true });
  return { reading: reader(parseScreen(capture)), text: capture.text };
}

/** Reads the pane of `sight` until `enough` says so or `ms` have passed, and returns the last reading. */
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

/** Gathers all that the guards judge, or the refusal for a pane that is gone or cannot be seen. */
export async function readPane(
  pane: PaneRef,
  { env, addressee, anyProgram }: PaneViewOptions,
): Promise<PaneView | Refusal> {
  const agent = await addressee?.();
  try {
    const mux = multiplexerFor(pane, env);
    const found = await requirePane(pane, env);
    const info = { ...found, ...await mux.foreground?.(found) };
    const capture = await mux.capture(info.ref.id, { styles: true });
    const liveness = agent?.process && probeProcess(agent.process, env);
    // Reading every process takes long, and whoever only wants a known agent's screen has no need of it.
    let judged: Keyboard | undefined;
    const keyboard = (): Keyboard => judged ??= keyboardOf(info, anyProgram ? undefined : agent, liveness);
    const harness = findHarness(!anyProgram && agent?.agent || "") ?? keyboard().harness;
    const own = harness && readerOf(harness, agent);
    const reader: ScreenReader = own && !anyProgram ? own : (screen) => readAnyScreen(screen, own);
    const reading = reader(parseScreen(capture));
    const showsAgent = reading.draft !== undefined || reading.menu !== undefined || liveness === "alive";
    const atShell = isShell(info.command) &&
      !((showsAgent || keyboard().found) && info.pid !== undefined && runsWrappedProgram(info.pid));
    const state = liveness === "dead" ? "ended" : agent?.state;
    return {
      info,
      atShell,
      get keyboard(): Keyboard {
        return keyboard();
      },
      reader,
      reading: atShell ? {} : reading,
      text: capture.text,
      state,
    };
  } catch (error) {
    if (!(error instanceof BusError)) throw error;
    return refuse(hasCode(error, "gone") ? "gone" : "unreachable", error.message);
  }
}

function readerOf({ readScreen, backgroundHost }: Harness, agent: Addressee | undefined): ScreenReader {
  const status = agent?.memory?.hosting?.status;
  return (screen) => {
    const reading = readScreen(screen);
    return !status || reading.view || backgroundHost?.isOnShow(status) ? reading : { view: "another session" };
  };
}

function keyboardOf(info: PaneInfo, agent: Addressee | undefined, liveness: string | undefined): Keyboard {
  return judgeKeyboard({ processes: allProcesses(), argumentsOf, readsTerminal }, info.pid, {
    kind: (agent?.agent || info.agent?.kind || undefined)?.toLowerCase(),
    pid: liveness === "alive" ? agent?.process?.pid : undefined,
    exited: liveness === "dead",
  });
}
