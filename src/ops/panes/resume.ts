import { resume, type Resumed } from "../../agents/control/resume.ts";
import { withAgents } from "../agents/connect.ts";
import { busVariables, chosenBusVariables, unwantedVariables } from "../child_variables.ts";
import type { Context } from "../context.ts";

/** An agent to start again. */
export interface ResumeInput {
  id: string;
  /** The id of a pane at a shell, in place of the agent's own. */
  pane?: string;
  /** The kind of its program, in place of the one on record. */
  kind?: string;
  /** Type even if the pane is not at a shell. */
  force?: boolean;
}

/** Types the command that reopens an agent's session: under its name, in its directory and on the caller's bus. */
export async function resumeAgent(context: Context, input: ResumeInput): Promise<Resumed> {
  const variables = {
    typed: busVariables(context),
    shown: chosenBusVariables(context),
    unwanted: unwantedVariables(context),
  };
  const resumed = await withAgents(context, (api) => resume(api, { ...input, variables }));
  if (resumed.lostDirectory) {
    context.warn(`${resumed.lostDirectory} is no longer a directory, so ${input.id} starts where that shell is`);
  }
  return resumed;
}
