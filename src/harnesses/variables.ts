import type { HarnessVariables } from "./harness.ts";
import { HARNESSES } from "./harnesses.ts";

function collect(pick: (variables: HarnessVariables) => string[]): readonly string[] {
  return HARNESSES.flatMap(({ variables }) => pick(variables));
}

/** The variables that give a holder its pid ahead of the pane's id. */
export const PID_VARIABLES_BEFORE_PANE: readonly string[] = collect((own) => own.pidOutranksPane ? own.pid : []);

/** The variables that give a holder its pid outside a pane: real pids, then session ids that stand in for one. */
export const PID_VARIABLES_AFTER_PANE: readonly string[] = [
  ...collect((own) => own.pidOutranksPane ? [] : own.pid),
  ...collect((own) => own.pid.length === 0 ? own.session : []),
];

/** The variables that mark a shell command whose agent is the nearest program among its ancestors. */
export const NEAREST_PROGRAM_MARKS: readonly string[] = collect((own) => own.byNearestProgram ? own.marks : []);

/** The variables that give a shell command its agent's session id. */
export const AGENT_SESSION_VARIABLES: readonly string[] = collect((own) => own.session);

/** The variables that mark a shell command as run by a coding agent. */
export const AGENT_MARKS: readonly string[] = collect((own) => own.marks);

/** The variables that mark a coding agent's sandbox. */
export const SANDBOX_MARKS: readonly string[] = collect((own) => own.sandbox);

const IDENTIFYING = collect((own) => [...own.pid, ...own.session, ...own.marks]);
const PREFIXES = collect((own) => own.prefix ? [own.prefix] : []);

/** Whether a process that inherited this variable would pass for a coding agent. A new tmux server must not. */
export function identifiesAgent(name: string): boolean {
  return IDENTIFYING.includes(name);
}

/** Whether a variable identifies a coding agent or may describe its session. The daemon inherits none of these. */
export function belongsToAgent(name: string): boolean {
  return identifiesAgent(name) || PREFIXES.some((prefix) => name.startsWith(prefix));
}
