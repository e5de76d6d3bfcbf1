import type { Outcome } from "../../setup/set_up.ts";
import { printable } from "../../platform/text.ts";

/** What the wording of an outcome depends on. */
export interface OutcomeOptions {
  uninstall: boolean;
  dryRun: boolean;
  home: string | undefined;
}

/** An outcome for people: a heading, a line for each file, and the steps that are left. */
export function outcomeLines({ name, edits, steps }: Outcome, { uninstall, dryRun, home }: OutcomeOptions): string[] {
  const short = (path: string): string => home && path.startsWith(`${home}/`) ? `~${path.slice(home.length)}` : path;
  const done = `${dryRun ? "would be " : ""}${uninstall ? "unwired" : "wired"}`;
  return [
    `${name}: ${edits.length > 0 ? done : uninstall ? "nothing to remove" : "already wired"}`,
    ...edits.map(({ action, path, parts, backup }) =>
      `  ${action}${dryRun ? "" : "d"} ${short(path)} (${parts.join(", ")})` +
      (backup ? `; backup: ${short(backup)}` : "")
    ),
    ...steps.map((step) => `  next: ${step}`),
  ].map(printable);
}
