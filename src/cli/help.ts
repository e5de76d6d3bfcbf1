import { text_en } from "@stricli/core";
import type { Command, Group } from "./definition.ts";
import { toStricli } from "./stricli.ts";

/** The help of the command that is called by `path`. */
export function commandHelp(command: Command, path: string[]): string {
  const help = toStricli(command).formatHelp({
    prefix: path,
    config: { useAliasInUsageLine: false, onlyRequiredInUsageLine: false, caseStyle: "original" },
    ansiColor: false,
    text: text_en,
    additionalFlags: [],
    includeArgumentEscapeSequenceFlag: false,
    includeHidden: false,
  });
  // stricli names a flag without its value, which leaves the reader to guess what it takes.
  const flags = flagRows(command);
  const [head] = help.split(`\n${text_en.headers.flags}\n`);
  return [
    head!.replace(/ +$/gm, "").trimEnd(),
    command.words && section("ARGUMENTS", columns([[command.words.name, command.words.brief]])),
    flags.length > 0 && section("FLAGS", columns(flags)),
    section("EXAMPLES", command.examples),
  ].filter(Boolean).join("\n\n");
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
