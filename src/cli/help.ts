import type { Command, Group } from "./definition.ts";

/** The help of the command that is called by `path`. */
export function commandHelp(command: Command, path: string[]): string {
  const flags = flagRows(command);
  return [
    section("USAGE", [`${path.join(" ")} ${usage(command)}`.trimEnd()]),
    `${command.brief}.`,
    command.details,
    command.words && section("ARGUMENTS", columns([[command.words.name, command.words.brief]])),
    flags.length > 0 && section("FLAGS", columns(flags)),
    section("EXAMPLES", command.examples),
  ].filter(Boolean).join("\n\n");
}

/** What follows a command's name on its usage line. */
export function usage({ flags, words, runsProgram }: Command): string {
  const needed = Object.entries(flags).filter(([, flag]) => flag.required);
  const word = words && `${words.name}${words.max === 1 ? "" : "..."}`;
  return [
    word && (words.min > 0 ? word : `[${word}]`),
    ...needed.map(([name, flag]) => `--${name} ${flag.placeholder}`),
    Object.keys(flags).length > needed.length && "[FLAGS]",
    runsProgram && "-- COMMAND...",
  ].filter(Boolean).join(" ");
}

/** Each flag of a command as it is written, and what it does. */
export function flagRows(command: Command): [string, string][] {
  return Object.entries(command.flags).map(([name, flag]) => [
    `--${name} ${flag.placeholder ?? ""}`.trim(),
    flag.brief + (flag.required ? " (required)" : flag.default ? ` (default ${flag.default})` : ""),
  ]);
}

/** The help of the group that is called by `path`. */
export async function groupHelp(group: Group, path: string[]): Promise<string> {
  const routes = await Promise.all(
    Object.entries(group.routes).map(async ([name, route]): Promise<[string, string]> => {
      const { brief } = typeof route === "function" ? (await route()).default : route;
      const aliases = Object.keys(group.aliases ?? {}).filter((alias) => group.aliases?.[alias] === name);
      return [[name, ...aliases].join(", "), brief];
    }),
  );
  const name = path.join(" ");
  const usage = path.length > 1 ? [`${name} COMMAND`] : [`${name} [--socket PATH] COMMAND`, `${name} --version`];
  return [
    section("USAGE", [...usage, `${name} COMMAND --help`]),
    `${group.brief}.`,
    section("COMMANDS", columns(routes)),
    section("EXAMPLES", group.examples),
  ].join("\n\n");
}

function section(title: string, lines: string[]): string {
  return [title, ...lines.map((line) => `  ${line}`)].join("\n");
}

function columns(rows: [string, string][]): string[] {
  const width = Math.max(...rows.map(([left]) => left.length));
  return rows.map(([left, right]) => `${left.padEnd(width)}  ${right}`);
}
