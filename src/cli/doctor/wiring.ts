import type { Harness } from "../../harnesses/harness.ts";
import { setupStatus } from "../../setup/status.ts";
import type { Env } from "../../platform/env.ts";
import { findProgram } from "../../platform/process/programs.ts";
import { fail, type Finding, ok, warn } from "./finding.ts";

/** Whether the hooks can find muxbus. They stay silent when they cannot. */
export function checkPath(env: Env): Finding {
  if (findProgram("muxbus", env, "/")) return ok("path", "muxbus is on PATH");
  return fail(
    "path",
    "muxbus is not on PATH, so no hook can run it",
    "add its directory to PATH in your shell's profile",
  );
}

/** Whether a coding agent is wired. */
export function checkWiring(harness: Harness, env: Env): Finding[] {
  const { kind } = harness;
  const { installed, directory, parts, advice } = setupStatus(harness, { env, cwd: undefined });
  if (!installed) return [ok(kind, "not installed")];
  const names = (
    state: string,
  ): string[] => [...new Set(parts.filter((part) => part.state === state).map(({ name }) => name))];
  const unreadable = new Map(parts.flatMap(({ path, problem }) => problem ? [[path, problem]] : []));
  const findings = [
    ...[...unreadable].map(([path, problem]) => fail(kind, problem, `mend ${path}, then run \`muxbus setup ${kind}\``)),
    ...names("missing").length > 0
      ? [warn(kind, `not wired: ${names("missing").join(", ")}`, `muxbus setup ${kind}`)]
      : [],
    ...advice.map((text) => warn(kind, "its settings keep the wiring from working fully", text)),
  ];
  return findings.length > 0 ? findings : [ok(kind, `wired in ${directory}: ${names("wired").join(", ")}`)];
}
