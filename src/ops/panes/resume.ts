import { resume, type Resumed, resumeIfDied, type ResumeOptions } from "../../agents/control/resume.ts";
import { listKnown } from "../../agents/launches/known_agent.ts";
import { stillRuns } from "../../agents/status/crash.ts";
import { noticeCrashesOf } from "../../agents/status/notice_crashes.ts";
import { machineName } from "../../platform/machine/name.ts";
import { withAgents } from "../agents/connect.ts";
import { busVariables, chosenBusVariables, newPaneSetting } from "../child_variables.ts";
import { type Context, startDaemon } from "../context.ts";
import { forEachAgent, type Outcomes, type Progress } from "./each_agent.ts";

export type { Resumed };

/** An agent to start again. */
export interface ResumeInput {
  id: string;
  /** The id of a pane at a shell, in place of the agent's own. */
  pane?: string;
  /** The kind of its program, in place of the one on record. */
  kind?: string;
  /** Start it even if it still runs, and type even if the pane is not at a shell. */
  force?: boolean;
}

/** Starts a dead agent again as it was started: in its session, on the caller's bus, and in a new pane if it has none. */
export function resumeAgent(context: Context, input: ResumeInput): Promise<Resumed> {
  return withAgents(context, async (api) => {
    // The history should have the death that it comes back from.
    if (api.isLocal) await noticeCrashesOf(context, [input.id]);
    const resumed = await resume(api, { ...input, ...settingOf(context) });
    for (const warning of resumed.warnings) context.warn(warning);
    if (api.isLocal) await startDaemon(context);
    return resumed;
  });
}

/** Resumes every agent of this machine that has died. One that cannot be resumed holds up no other. */
export function resumeAllAgents(
  context: Context,
  { prefix = "", ...progress }: { prefix?: string } & Progress<Resumed>,
): Promise<Outcomes<Resumed>> {
  const { env } = context.caller;
  return withAgents(context, async (api) => {
    if (api.isLocal) await noticeCrashesOf(context);
    const candidates = (await listKnown(api)).filter((agent) =>
      agent.id.startsWith(prefix) && (agent.place?.host ?? machineName(env)) === machineName(env) && !agent.stopped &&
      (agent.dead || (agent.state !== "ended" && !stillRuns(agent, env)))
    );
    // Of two records with one session, the later is the one to bring back.
    const ids = candidates.sort((a, b) => b.updated - a.updated).map(({ id }) => id);
    const outcomes = await forEachAgent(ids, async (id) => {
      const resumed = await resumeIfDied(api, { id, ...settingOf(context) });
      for (const warning of resumed?.warnings ?? []) context.warn(warning);
      return resumed;
    }, { ...progress, atOnce: 1 });
    if (api.isLocal && outcomes.done.length > 0) await startDaemon(context);
    return outcomes;
  });
}

function settingOf(context: Context): Pick<ResumeOptions, "atShell" | "newPane"> {
  return {
    atShell: { typed: busVariables(context), shown: chosenBusVariables(context) },
    newPane: newPaneSetting(context),
  };
}
