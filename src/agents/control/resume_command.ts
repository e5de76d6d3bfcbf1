import { DEFAULT_HARNESS, findHarness, HARNESS_KINDS } from "../../harnesses/harnesses.ts";
import type { Env } from "../../platform/env.ts";
import { BusError } from "../../platform/errors.ts";
import { findProgram } from "../../platform/process/programs.ts";
import { shellQuote } from "../../platform/text.ts";
import type { KnownAgent } from "../launches/known_agent.ts";
import type { LaunchRecord } from "../launches/launch_records.ts";

/** The command that brings an agent back. */
export interface ResumeCommand {
  words: string[];
  /** It has the flags of an earlier start. */
  hasFlags: boolean;
  /** There is no conversation to reopen, so it begins one. */
  isFresh: boolean;
  /** The launch record that it follows, if there is one for that kind of program. */
  launch?: LaunchRecord;
}

/** The command that reopens an agent's session as it was started. `kind` names a program in place of its own. */
export function resumeCommand(known: KnownAgent, kind: string | undefined, env: Env): ResumeCommand {
  const { agent: { id, session, agent: recorded }, isBlank } = known;
  const name = kind || recorded || known.launch?.command?.kind || DEFAULT_HARNESS.kind;
  const harness = findHarness(name);
  const started = known.launch?.command;
  const launch = !started || started.kind === harness?.kind ? known.launch : undefined;
  const { program = [], flags = [], seen } = launch?.command ?? {};
  const isFresh = launch?.command !== undefined && (!session || isBlank);
  if (!session && !isFresh) {
    throw new BusError("no_session", `${id} has no session on record`, {
      hint: "its hooks report one: see `muxbus setup`",
    });
  }
  if (session && !/^(?!-)[\w./:-]{1,200}$/.test(session)) {
    throw new BusError("bad_session", `the session of ${id} is not safe to type`);
  }
  if (!harness) {
    throw new BusError("unknown_kind", `no resume syntax is known for ${name}`, {
      hint: `--agent takes ${HARNESS_KINDS.join(", ")}`,
    });
  }
  const [usual = "", ...args] = isFresh ? harness.launch?.([harness.kind]) ?? [harness.kind] : harness.resume(session!);
  const isUsual = program.length === 0 || (seen && findProgram(usual, env));
  return { words: [...isUsual ? [usual] : program, ...args, ...flags], hasFlags: flags.length > 0, isFresh, launch };
}

/** The shell line that runs a command in a directory and with variables. */
export function shellLine(cwd: string | undefined, variables: Record<string, string>, command: ResumeCommand): string {
  const assignments = Object.entries(variables).map(([name, value]) => `${name}=${value && shellQuote(value)}`);
  // The flags may have come from an alias, which would add them again. Codex refuses a flag that is given twice.
  const words = [...command.hasFlags ? ["command"] : [], ...command.words.map(shellQuote)];
  return [...(cwd ? ["cd", shellQuote(cwd), "&&"] : []), ...assignments, ...words].join(" ");
}
