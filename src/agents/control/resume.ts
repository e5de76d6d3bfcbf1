import { DEFAULT_HARNESS, findHarness, HARNESS_KINDS } from "../../harnesses/harnesses.ts";
import { paneFromId } from "../../panes/current_pane.ts";
import { isPaneId, type PaneRef } from "../../panes/pane.ts";
import { snapshots } from "../../panes/snapshots.ts";
import { typeText } from "../../panes/typing/typing.ts";
import type { Env } from "../../platform/env.ts";
import { BusError } from "../../platform/errors.ts";
import { statIfPresent } from "../../platform/files.ts";
import { environmentHas, isAwake, probeProcess } from "../../platform/process/processes.ts";
import { shellQuote } from "../../platform/text.ts";
import type { AgentDetail } from "../api/methods.ts";
import { paneOf } from "../registry/agent.ts";
import { unknownAgent } from "../registry/records.ts";
import type { RegistryApi } from "../api/registry_api.ts";
import { requireTyped } from "./send.ts";
import { typingTo } from "./sender_options.ts";

type Variables = Record<string, string>;

/** An agent to start again. */
export interface ResumeOptions {
  id: string;
  /** The id of a pane at a shell, in place of the agent's own. */
  pane?: string;
  /** Its program, in place of the one on record. */
  kind?: string;
  /** Type even if the pane is not at a shell, or the agent is only suspended. */
  force?: boolean;
  /** The variables to set for the program, those of them that are worth showing, and those it must not inherit. */
  variables: { typed: Variables; shown: Variables; unwanted: string[] };
}

/** What was typed, and where. */
export interface Resumed {
  pane: PaneRef;
  /** The line, without the variables that are not worth showing. */
  line: string;
  /** The directory on record, if it no longer is one. */
  lostDirectory?: string;
}

/** Types the command that reopens an agent's session, under its name and in its directory. */
export async function resume(api: RegistryApi, options: ResumeOptions): Promise<Resumed> {
  const { id, pane: paneId, kind, force = false, variables } = options;
  const { env } = api.caller;
  const agent = await api.find(id);
  if (!agent) throw unknownAgent(id);
  const cwd = agent.cwd?.startsWith("/") && statIfPresent(agent.cwd)?.isDirectory ? agent.cwd : null;
  const command = resumeCommand(agent, kind || agent.agent || DEFAULT_HARNESS.kind);
  const lineWith = (bus: Variables): string => shellLine(cwd, isPaneId(id) ? bus : { ...bus, MUXBUS_ID: id }, command);
  const pane = paneId ? paneFromId(paneId, env) : paneOf(agent, env);
  if (!pane) {
    throw new BusError("no_pane", `there is no pane to resume ${id} in`, { hint: "name one, like --pane %9" });
  }
  if (!force) refuseIfSuspended(agent, env);
  const typed = { ...await emptied(variables.unwanted, pane, env), ...variables.typed };
  const result = await typeText(pane, lineWith(typed), {
    ...typingTo(api, { id, pane, raw: true }, force),
    beforeTyping: async ({ atShell, info }) => {
      if (!atShell && !force) {
        throw new BusError("not_at_shell", `pane ${pane.id} runs ${info.command}, not a shell`, {
          hint: "name another with --pane, or use --force",
        });
      }
      // Before the first key, so that it cannot overwrite the agent's own first report.
      await api.call("agent.report", { id, state: "unknown", message: "", place: info.ref });
      return true;
    },
  });
  if (result.outcome === "refused" && result.code === "gone") {
    throw new BusError("gone", `cannot resume ${id}: ${result.reason}`, { hint: "name a pane at a shell with --pane" });
  }
  requireTyped(result, id);
  return { pane, line: lineWith(variables.shown), lostDirectory: agent.cwd && !cwd ? agent.cwd : undefined };
}

/** An empty value for each of `names` that the pane's shell began with. `env -u` would bypass the user's aliases. */
async function emptied(names: string[], pane: PaneRef, env: Env): Promise<Variables> {
  const found = (await snapshots([pane], env)).pane(pane);
  const pid = found.status === "present" ? found.info.pid : undefined;
  return Object.fromEntries(names.filter((name) => pid && environmentHas(pid, `${name}=`)).map((name) => [name, ""]));
}

/** A suspended agent's pane is at a shell too, and resuming it would leave two programs on one session. */
function refuseIfSuspended({ id, process }: AgentDetail, env: Env): void {
  if (!process || isAwake(process, env) || probeProcess(process, env) !== "alive") return;
  throw new BusError("not_foreground", `${id} has not ended: its process ${process.pid} is only suspended`, {
    hint: "bring it back with `fg` in its pane, or use --force",
  });
}

function resumeCommand({ id, session }: AgentDetail, kind: string): string[] {
  if (!session) {
    throw new BusError("no_session", `${id} has no session on record`, {
      hint: "its hooks report one: see `muxbus setup`",
    });
  }
  if (!/^(?!-)[\w./:-]{1,200}$/.test(session)) {
    throw new BusError("bad_session", `the session of ${id} is not safe to type`);
  }
  const harness = findHarness(kind);
  if (!harness) {
    throw new BusError("unknown_kind", `no resume syntax is known for ${kind}`, {
      hint: `--agent takes ${HARNESS_KINDS.join(", ")}`,
    });
  }
  return harness.resume(session);
}

function shellLine(cwd: string | null, variables: Variables, command: string[]): string {
  const assignments = Object.entries(variables).map(([name, value]) => `${name}=${value && shellQuote(value)}`);
  return [...(cwd ? ["cd", shellQuote(cwd), "&&"] : []), ...assignments, ...command].join(" ");
}
