import { matcher } from "../../files/shell/glob.ts";
import type { Run } from "../../files/shell/shell.ts";
import { sameResource } from "../../leases/resource.ts";
import type { Need } from "../../leases/rule_leases.ts";
import { absolutePath } from "../../platform/files.ts";
import type { LeaseRule } from "../../platform/settings/lease_rules.ts";
import { lastPathPart } from "../../platform/text.ts";

/** These run the program that their next word names. */
const LAUNCHER =
  /^(npx|bunx|pnpx|uvx|xvfb-run|yarn|pnpm|(npm|pnpm|yarn|bundle) (exec|dlx)|(uv|poetry|pipenv|pdm) run|python[\d.]* -m)$/;

/** A call that is about to run. */
export interface RuledCall {
  /** Every name that its tool goes by. */
  names: string[];
  /** The programs that its shell line may run. */
  runs: Run[];
}

/** The resources that the rules take for a call. Of two rules for one resource, the later gives the terms. */
export function needsOf(rules: LeaseRule[], { names, runs }: RuledCall): Need[] {
  let needs: Need[] = [];
  for (const { tools, commands, ttl, slots, resource } of rules) {
    const tool = tools.some((pattern) => names.map(folded).some(matcher(folded(pattern))));
    const matches = commands.flatMap((words) =>
      runs.filter((run) => startsWith(run, words)).map((run) => ({ run, words }))
    );
    // A `thread with` on the line takes the lease itself, and may queue for it.
    const unleased = matches.filter(({ run }) => !run.leased.some((each) => sameResource(resource, each.trim())));
    if (!tool && unleased.length === 0) continue;
    const lingers = tool || unleased.some(({ run }) => run.background);
    const what = tool ? names[0]! : unleased[0]!.words.join(" ");
    needs = [...needs.filter((need) => !sameResource(need.resource, resource)), {
      resource,
      slots,
      ttl,
      lingers,
      what,
    }];
  }
  return needs;
}

/** The programs differ in which characters of a name they replace. */
function folded(name: string): string {
  return name.toLowerCase().replace(/[^a-z\d*?]/g, "_");
}

function startsWith({ words, cwd }: Run, [program, ...args]: string[]): boolean {
  return withLaunched(words).some(([name, ...rest]) =>
    name !== undefined && isProgram(program!, name, cwd) &&
    args.every((pattern, index) => rest[index] !== undefined && matcher(pattern)(rest[index]))
  );
}

/** A name alone fits that program in any directory, and one with a directory fits the end of the program's path. */
function isProgram(pattern: string, name: string, cwd: string | undefined): boolean {
  if (!pattern.includes("/")) return matcher(pattern)(lastPathPart(name));
  const path = absolutePath(name, cwd ?? "/").replaceAll("/./", "/");
  return name.includes("/") && matcher(pattern.replace(/^(\.\/|~\/)?(?=[^/])/, "*/"))(path);
}

/** A command, and the commands that it launches in turn. */
function withLaunched(words: Run["words"]): Run["words"][] {
  const start = (length: number): string => [lastPathPart(words[0] ?? ""), ...words.slice(1, length)].join(" ");
  const length = [2, 1].find((each) => LAUNCHER.test(start(each)));
  const next = length ? words.findIndex((word, index) => index >= length && !word?.startsWith("-")) : -1;
  return next < 0 ? [words] : [words, ...withLaunched(words.slice(next))];
}
