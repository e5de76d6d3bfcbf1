import type { Harness } from "../harnesses/harness.ts";

/** The relay script's name in a coding agent's config directory. */
export const RELAY_SCRIPT: string = "muxbus-relay.sh";

/**
 * The command that an agent runs. It must never change, since Codex ties its approval to it, so all that may change is
 * in the relay script. It names `sh` where the agent may use any shell, and hides every failure because Gemini CLI
 * takes one for a denial. The trap runs `muxbus hook` if the script is missing, broken or has no daemon to ask.
 */
export function hookCommand(
  { kind, setup: { directory: { variable, usual, below }, runsHooksInSh } }: Harness,
): string {
  const [base, rest] = below ? [usual.slice(0, -below.length - 1), `/${below}`] : [usual, ""];
  // Not `:-` or a bare `$HOME`, which Gemini CLI would expand itself, with no quoting.
  const directory = `\${${variable}-$HOME${base && `/${base}`}}${rest}`;
  const line = `exec 2>/dev/null; trap "${withoutRelay(kind)}" EXIT; . "${directory}/${RELAY_SCRIPT}"`;
  return runsHooksInSh ? line : `sh -c '${line}'`;
}

/** The command with no relay, which is also the one that releases before 0.6 installed. */
export function directCommand(kind: string): string {
  return `sh -c 'exec 2>/dev/null; ${withoutRelay(kind)}'`;
}

function withoutRelay(kind: string): string {
  return `muxbus hook --agent ${kind} || cat >/dev/null; exit 0`;
}
