// The two ways in which a resumed agent gets a pane: its command is typed at a shell, or a pane is opened for it.
import { multiplexerFor } from "../../panes/connect.ts";
import { currentPane, currentServer, enclosingServers } from "../../panes/current_pane.ts";
import type { PaneInfo } from "../../panes/multiplexer.ts";
import { type PaneRef, samePane } from "../../panes/pane.ts";
import { isPortableLine, writeStartScript } from "../../panes/shell_line.ts";
import { snapshots } from "../../panes/snapshots.ts";
import { typeText } from "../../panes/typing/typing.ts";
import { THREAD_VARIABLES } from "../../platform/caller_variables.ts";
import type { Env } from "../../platform/env.ts";
import { BusError } from "../../platform/errors.ts";
import { removeIfPresent } from "../../platform/files.ts";
import { machineName } from "../../platform/machine/name.ts";
import { environmentHas } from "../../platform/process/processes.ts";
import { shellQuote } from "../../platform/text.ts";
import type { Params } from "../api/methods.ts";
import type { RegistryApi } from "../api/registry_api.ts";
import { type KnownAgent, restoredFields } from "../launches/known_agent.ts";
import { type PaneSetting, requireProgram } from "./launch.ts";
import { type ResumeCommand, shellLine } from "./resume_command.ts";
import { requireTyped } from "./send.ts";
import { typingTo } from "./sender_options.ts";

type Variables = Record<string, string>;

// These have another syntax for variables.
const FOREIGN_SHELL = /(csh|nu|pwsh|elvish|xonsh)$/;

/** An agent that is about to be started again. */
export interface Restart {
  known: KnownAgent;
  command: ResumeCommand;
  /** The variables of its own, besides those of the bus. */
  variables: Variables;
}

/** Types an agent's command into a pane at a shell. `bus` has the variables of the bus, and `unwanted` those of others. */
export async function resumeAtShell(
  api: RegistryApi,
  restart: Restart,
  options: { pane: PaneRef; cwd: string | undefined; bus: Variables; unwanted: string[]; force: boolean },
): Promise<void> {
  const { pane, cwd, bus, unwanted, force } = options;
  const { id } = restart.known.agent;
  const found = (await snapshots([pane], api.caller.env)).pane(pane);
  const shell = found.status === "present" ? found.info : undefined;
  const line = shellLine(cwd, { ...emptied(unwanted, shell), ...bus, ...restart.variables }, restart.command);
  const script = isPortableLine(line) && !FOREIGN_SHELL.test(shell?.command ?? "") ? undefined : writeStartScript(line);
  let isTyped = false;
  try {
    const result = await typeText(pane, script ? `/bin/sh ${shellQuote(script)}` : line, {
      ...typingTo(api, { id, pane, raw: true }, force),
      beforeTyping: async ({ atShell, info }) => {
        if (!atShell && !force) {
          throw new BusError("not_at_shell", `pane ${pane.id} runs ${info.command}, not a shell`, {
            hint: "name another with --pane, or use --force",
          });
        }
        // Before the first key, so that it cannot overwrite the agent's own first report.
        await api.call("agent.report", { ...startingRecord(restart), place: info.ref });
        return true;
      },
    });
    isTyped = result.outcome !== "refused";
    if (result.outcome === "refused" && result.code === "gone") {
      throw new BusError("gone", `cannot resume ${id}: ${result.reason}`, {
        hint: "name a pane at a shell with --pane",
      });
    }
    requireTyped(result, id);
  } finally {
    if (script && !isTyped) removeIfPresent(script);
  }
}

/** Opens a pane for an agent: on the caller's server, or for a caller that has none, on the agent's old one. */
export async function resumeInNewPane(
  api: RegistryApi,
  restart: Restart,
  { cwd, variables, unwanted, env }: PaneSetting & { cwd: string },
): Promise<PaneRef> {
  const { known: { agent: { id, place: old, lead } }, command: { words, launch } } = restart;
  requireProgram(words[0]!, cwd, env);
  const server = enclosingServers(env).length === 0 && old?.host === machineName(env) ? old : currentServer(env);
  // The agent keeps the thread and the name that it had, and takes neither from the caller.
  const cleared = Object.fromEntries([...THREAD_VARIABLES, "MUXBUS_ID"].map((name) => [name, ""]));
  const place = await multiplexerFor(server, env).open({
    ...{ command: words, cwd, window: launch?.window, near: currentPane(env)?.id, unwanted },
    env: { ...variables, ...cleared, ...restart.variables },
  });
  // The record changes only now, so that an agent for which no pane opens is still one that has died.
  for (let isRecorded = false; !isRecorded;) {
    const agent = await api.find(id);
    // The agent may have been quicker, and its own report knows more.
    if (agent?.place && samePane(agent.place, place) && agent.position !== restart.known.agent.position) break;
    const report = { ...startingRecord(restart), place, spawned: true, if_position: agent?.position };
    const { pane, state } = await api.call("agent.report", report);
    isRecorded = pane === place.id && state === "unknown";
  }
  if (!(await api.find(id))?.spawned) await api.call("agent.report", { id, lead, spawned: true });
  return place;
}

/** Whether a shell shows a prompt with nothing typed after it. An unusual prompt does not pass. */
export async function showsEmptyPrompt({ ref }: PaneInfo, env: Env): Promise<boolean> {
  const screen = await multiplexerFor(ref, env).capture(ref.id).catch(() => undefined);
  const line = screen?.text.trimEnd().split("\n").at(-1) ?? "";
  return /^[^$#%>❯]*[$#%>❯]$/.test(line) && line !== ">";
}

function startingRecord({ known, command }: Restart): Params {
  return {
    ...{ id: known.agent.id, state: "unknown", message: "", failure: "", stopped: false },
    ...restoredFields(known),
    ...(command.isFresh && { session: "" }),
  };
}

/** An empty value for each of `names` that the pane's shell began with. `env -u` would bypass the user's aliases. */
function emptied(names: string[], shell: PaneInfo | undefined): Variables {
  const pid = shell?.pid;
  return Object.fromEntries(names.filter((name) => pid && environmentHas(pid, `${name}=`)).map((name) => [name, ""]));
}
