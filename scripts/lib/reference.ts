import { ALL_COMMANDS } from "../../src/cli/commands.ts";
import type { Command, Group } from "../../src/cli/definition.ts";
import { flagRows, usage } from "../../src/cli/help.ts";

interface Entry {
  name: string;
  aliases: string[];
  command: Command;
}

const HEAD = `# Commands

<!-- Written by \`deno task generate\` from the definitions in src/cli/. -->

\`muxbus COMMAND --help\` prints the same facts. \`--socket PATH\` and \`--version\` go before the command. A flag takes
its value after a space or \`=\`, and any unique start of its name will do.`;

/** The command reference as Markdown, not yet formatted. */
export async function commandReference(): Promise<string> {
  const entries = await entriesOf(ALL_COMMANDS, []);
  const index = entries.map((
    { name, command },
  ) => [`[\`${name}\`](#${name.replaceAll(" ", "-")})`, prose(command.brief)]);
  return [HEAD, table(["Command", "What it does"], index), ...entries.map(page)].join("\n\n") + "\n";
}

async function entriesOf({ routes, aliases = {} }: Group, path: string[]): Promise<Entry[]> {
  const entries: Entry[] = [];
  const named = (last: string): string => [...path, last].join(" ");
  for (const [name, route] of Object.entries(routes)) {
    if (typeof route !== "function") entries.push(...await entriesOf(route, [...path, name]));
    else {
      const others = Object.keys(aliases).filter((alias) => aliases[alias] === name);
      entries.push({ name: named(name), aliases: others.map(named), command: (await route()).default });
    }
  }
  return entries;
}

function page({ name, aliases, command }: Entry): string {
  const { words, brief, details, examples } = command;
  const rows = [...(words ? [[words.name, words.brief] as const] : []), ...flagRows(command)];
  return [
    `## ${name}`,
    `\`${`muxbus ${name} ${usage(command)}`.trim()}\``,
    prose(`${brief}.`) + aliases.map((alias) => ` Also called \`${alias}\`.`).join(""),
    details && prose(details),
    rows.length > 0 && table(["Argument", "Meaning"], rows.map(([left, right]) => [`\`${left}\``, prose(right)])),
    ["```sh", ...examples, "```"].join("\n"),
  ].filter(Boolean).join("\n\n");
}

// Help is plain text, in which only backquotes are meant as Markdown.
function prose(text: string): string {
  return text.replace(/`[^`]*`|[\\*<[$]|\b_|_\b/g, (match) => match.length > 1 ? match : `\\${match}`);
}

function table(header: string[], rows: string[][]): string {
  return [header, header.map(() => "---"), ...rows]
    .map((cells) => `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`)
    .join("\n");
}
