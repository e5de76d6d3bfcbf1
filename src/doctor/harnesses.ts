import type { Harness } from "../harnesses/harness.ts";
import type { SetupCaller } from "../setup/locations.ts";
import { type PartStatus, setupStatus } from "../setup/status.ts";
import { fail, type Finding, ok, warn } from "./finding.ts";

/** Whether a coding agent's files hold all that `muxbus setup` puts there. */
export function checkHarness(harness: Harness, caller: SetupCaller): Finding[] {
  const { kind } = harness;
  const { installed, directory, parts, advice } = setupStatus(harness, caller);
  if (!installed) return [ok(kind, "not installed")];
  const [missing, wired] = [namesIn("missing", parts), namesIn("wired", parts)];
  const unreadable = new Map(parts.flatMap(({ path, problem }) => problem ? [[path, problem]] : []));
  const findings = [
    ...[...unreadable].map(([path, problem]) => fail(kind, problem, `mend ${path}, then run \`muxbus setup ${kind}\``)),
    ...missing ? [warn(kind, `not wired: ${missing}`, `muxbus setup ${kind}`)] : [],
    ...advice.map((text) => warn(kind, "its settings keep the wiring from working fully", text)),
  ];
  return findings.length > 0 ? findings : [ok(kind, `wired in ${directory}: ${wired}`)];
}

function namesIn(state: PartStatus["state"], parts: PartStatus[]): string {
  return [...new Set(parts.filter((part) => part.state === state).map(({ name }) => name))].join(", ");
}
