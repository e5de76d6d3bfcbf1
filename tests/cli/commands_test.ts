import assert from "node:assert/strict";
import { parseFlags, sortArguments } from "../../src/cli/arguments.ts";
import { ALL_COMMANDS } from "../../src/cli/commands.ts";
import type { Command, Group, Loader } from "../../src/cli/definition.ts";
import { commandHelp, groupHelp } from "../../src/cli/help.ts";

function* walk(target: Group | Loader, path: string[]): Generator<[Group | Loader, string[]]> {
  yield [target, path];
  if (typeof target === "function") return;
  for (const [name, route] of Object.entries(target.routes)) yield* walk(route, [...path, name]);
}

/** The arguments of each muxbus command in a shell line. Nothing is run or expanded. */
function callsIn(line: string): string[][] {
  const commands: string[][] = [[]];
  for (const [token] of line.matchAll(/(?:'[^']*'|"[^"]*"|[^\s'"|&;<>()])+|[|&;<>()]+/g)) {
    if (token.startsWith("#")) break;
    if (/^[|&;<>()]/.test(token)) commands.push([]);
    else commands.at(-1)!.push(token.replace(/'([^']*)'|"([^"]*)"/g, "$1$2"));
  }
  return commands.filter((words) => words.includes("muxbus")).map((words) => words.slice(words.indexOf("muxbus") + 1));
}

/** The command that `args` call. Throws unless they are a valid command line. */
async function parse(args: string[]): Promise<Command> {
  const rest = args.slice(args[0] === "--socket" ? 2 : 0);
  let target: Group | Loader | undefined = ALL_COMMANDS;
  while (typeof target === "object") {
    const name = rest.shift() ?? "";
    target = target.routes[target.aliases?.[name] ?? name];
  }
  assert.ok(target, `no such command: ${args.join(" ")}`);
  const command = (await target()).default;
  const sorted = sortArguments(rest, command);
  assert.ifError(sorted.fault);
  parseFlags(command, sorted.flags);
  return command;
}

for (const [target, path] of walk(ALL_COMMANDS, ["muxbus"])) {
  Deno.test(`${path.join(" ")} has help whose examples are valid command lines`, async () => {
    const command = typeof target === "function" ? (await target()).default : undefined;
    const help = command ? commandHelp(command, path) : await groupHelp(target as Group, path);
    assert.ok(help.startsWith(`USAGE\n  ${path.join(" ")}`), help);
    for (const flag of Object.keys(command?.flags ?? {})) assert.match(help, new RegExp(`^  --${flag} `, "m"));
    const called = await Promise.all(callsIn(help.split("\nEXAMPLES\n")[1]!.replaceAll("\n", ";")).map(parse));
    assert.ok(command ? called.includes(command) : called.length > 0, "no example calls it");
  });
}

Deno.test("the check of examples refuses invalid ones", async () => {
  for (
    const line of ["muxbus thread lgo", "muxbus thread log --since soon", "x | muxbus thread claim 'a' 'b c' --no"]
  ) {
    await assert.rejects(parse(callsIn(line)[0]!), Error, line);
  }
});
