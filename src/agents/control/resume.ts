// Where a resumed agent goes. The first row that applies decides.
//
// | The case                                                        | Its pane                           |
// | --------------------------------------------------------------- | ---------------------------------- |
// | A pane is named                                                 | that one, which must be at a shell |
// | Its own pane has closed, or it had none                         | a new one                          |
// | It is one of many, and its own pane is not at an empty prompt   | a new one                          |
// | Any other                                                       | its own, which must be at a shell  |
import { multiplexerFor } from "../../panes/connect.ts";
import { paneFromId } from "../../panes/current_pane.ts";
import { isPaneId, type PaneRef } from "../../panes/pane.ts";
import { isAtShell } from "../../panes/shell.ts";
import { BusError } from "../../platform/errors.ts";
import { statIfPresent } from "../../platform/files.ts";
import { recordHistory } from "../history/history.ts";
import { findKnown, type KnownAgent, type LaunchApi } from "../launches/known_agent.ts";
import { unknownAgent } from "../registry/records.ts";
import { type PaneSetting, recordStart } from "./launch.ts";
import type { Presence } from "./presence.ts";
import { hasDied, isResumable, lookBeforeResume, whyNotDead, whySessionIsTaken } from "./resumable.ts";
import { resumeCommand, shellLine } from "./resume_command.ts";
import { resumeAtShell, resumeInNewPane, showsEmptyPrompt } from "./resume_pane.ts";
import { asOnlyStarter } from "./start_lock.ts";

type Variables = Record<string, string>;

/** An agent to start again. */
export interface ResumeOptions {
  id: string;
  /** The id of a pane at a shell, in place of the agent's own. */
  pane?: string;
  /** Its program, in place of the one on record. */
  kind?: string;
  /** Start it even if it still runs, and type even if the pane is not at a shell. */
  force?: boolean;
  /** At a shell: the variables to set for the program, and those of them that are worth showing. */
  atShell: { typed: Variables; shown: Variables };
  newPane: PaneSetting;
}

/** What was started, and where. */
export interface Resumed {
  id: string;
  pane: PaneRef;
  /** Its command as a shell line, without the variables that are not worth showing. */
  line: string;
  /** How it differs from its earlier start. */
  warnings: string[];
}

/** Starts an agent again as it was started, in its session. Refuses one that is not dead. */
export function resume(api: LaunchApi, options: ResumeOptions): Promise<Resumed> {
  return asOnlyStarter(api.registry.env, async () => {
    const known = await findKnown(api, options.id);
    if (!known) throw unknownAgent(options.id);
    // A missing session is told before anything else.
    resumeCommand(known, options.kind, api.caller.env);
    const presence = await lookBeforeResume(api, known);
    const refusal = options.force
      ? undefined
      : whyNotDead(api, known, presence, Boolean(options.pane)) ?? await whySessionIsTaken(api, known);
    if (refusal) throw refusal;
    const own = presence.pane?.status === "present" && !presence.pane.info.dead ? presence.pane.info.ref : undefined;
    const named = options.pane ? paneFromId(options.pane, api.caller.env) : undefined;
    if (options.pane && !named) {
      throw new BusError("no_pane", `"${options.pane}" is not a pane's id`, { hint: "name one, like --pane %9" });
    }
    return await start(api, known, { ...options, presence, shell: named ?? own });
  });
}

/** Like {@link resume}, for one of many. Undefined unless the agent has died and its session runs nowhere. */
export function resumeIfDied(api: LaunchApi, options: Omit<ResumeOptions, "pane">): Promise<Resumed | undefined> {
  return asOnlyStarter(api.registry.env, async () => {
    const known = await findKnown(api, options.id);
    if (!known || !isResumable(known)) return undefined;
    const presence = await lookBeforeResume(api, known);
    if (presence.status === "unknown" && presence.pane?.status === "unknown") {
      throw whyNotDead(api, known, presence, false);
    }
    if (!await hasDied(api, known, presence) || await whySessionIsTaken(api, known)) return undefined;
    const own = presence.pane?.status === "present" ? presence.pane.info : undefined;
    const isFree = own && directoryOf(known).cwd && isAtShell(own) && await showsEmptyPrompt(own, api.caller.env);
    return await start(api, known, { ...options, presence, shell: isFree ? own.ref : undefined });
  });
}

async function start(
  api: LaunchApi,
  known: KnownAgent,
  options: ResumeOptions & { presence: Presence; shell: PaneRef | undefined },
): Promise<Resumed> {
  const { id, kind, force = false, atShell, newPane, presence, shell } = options;
  const { agent } = known;
  const command = resumeCommand(known, kind, api.caller.env);
  const { cwd, lost } = directoryOf(known);
  if (!shell && !cwd) {
    const hint = "name a pane at a shell, like --pane %9";
    throw lost
      ? new BusError("no_directory", `${lost}, where ${id} ran, is no longer a directory`, { hint })
      : new BusError("no_pane", `${id} has no pane, and no directory to open one in`, { hint });
  }
  const shown = { ...command.launch?.variables, ...!isPaneId(id) && { MUXBUS_ID: id } };
  const restart = { known, command, variables: { ...shown, ...await recordStart(api, id, command.launch) } };
  const pane = shell ?? await resumeInNewPane(api, restart, { ...newPane, cwd: cwd! });
  if (shell) await resumeAtShell(api, restart, { pane, cwd, bus: atShell.typed, unwanted: newPane.unwanted, force });
  if (api.isLocal) {
    await api.registry.store.transact((tx) => recordHistory(tx, { id, kind: "resumed", text: `in pane ${pane.id}` }));
  }
  const old = presence.pane?.status === "present" ? presence.pane.info : undefined;
  if (old?.dead && agent.spawned) await multiplexerFor(old.ref, api.caller.env).closePane(old.ref.id).catch(() => {});
  const warnings = [
    lost && `${lost} is no longer a directory, so ${id} starts where that shell is`,
    command.isFresh && `${id} has no conversation on record, so it begins one`,
    !command.launch?.command && (agent.hooked || agent.spawned) && `${id} starts without flags: none are on record`,
  ].filter((warning) => typeof warning === "string");
  return { id, pane, line: shellLine(cwd, { ...atShell.shown, ...shown }, command), warnings };
}

/** The directory in which an agent began, or that as `lost` if it is none now. */
function directoryOf({ agent, launch }: KnownAgent): { cwd?: string; lost?: string } {
  const path = launch?.cwd ?? agent.cwd ?? undefined;
  return path?.startsWith("/") && statIfPresent(path)?.isDirectory ? { cwd: path } : { lost: path };
}
