import type { Env } from "../platform/env.ts";
import { BusError, hasCode } from "../platform/errors.ts";
import { nearest } from "../platform/nearest.ts";
import { VERSION } from "../platform/version.ts";
import { type Arguments, parseFlags, sortArguments } from "./arguments.ts";
import { calledAs } from "./called_as.ts";
import { Cli } from "./cli.ts";
import type { Command, Group } from "./definition.ts";
import { type ErrorForm, reportFailure } from "./failure.ts";
import { asksForVersion, findRoute, takeSocketFlag } from "./route.ts";

/** Runs one command line and returns its exit code. */
export async function main(args: string[], env: Env): Promise<number> {
  const cli = new Cli(await programName(), env);
  if (args[0] === "__complete") return await (await import("./completion/reply.ts")).reply(cli, args.slice(1));
  let form: ErrorForm = "none";
  try {
    const line = takeSocketFlag(cli, args);
    const legacy = cli.program === "muxbus" ? undefined : await import("./legacy_names.ts");
    if (legacy?.answerAsReplaced(cli, line)) return 0;
    const { target, path, rest } = findRoute(cli.program, line);
    if (line[0] === "room") cli.notice("`room` is now called `thread`; both do the same");
    if (typeof target !== "function") return await answerForGroup(cli, target, path, rest);
    const command = (await target()).default;
    const sorted = sortArguments(rest, command);
    const formOf = (json: unknown): ErrorForm => json ? "json" : command.printsEnvelope ? "envelope" : "none";
    form = formOf(sorted.flags.has("json"));
    if (sorted.help) return await printHelp(cli, command, path);
    const flags = flagsOf(command, sorted, path);
    form = formOf(flags.json);
    await legacy?.bridgeOldPaths(cli);
    const code = await command.run(cli, flags, sorted.words, sorted.program) ?? 0;
    cli.warnOfBadSettings();
    return code;
  } catch (error) {
    return await reportFailure(cli, error, form);
  }
}

async function programName(): Promise<string> {
  const name = await calledAs();
  return name === "bermuda" || name === "herdlet" ? name : "muxbus";
}

async function answerForGroup(cli: Cli, group: Group, path: string[], [first]: string[]): Promise<number> {
  const isRoot = path.length === 1;
  if (isRoot && asksForVersion(first)) {
    cli.print(`muxbus ${VERSION} (deno ${Deno.version.deno})`);
    return 0;
  }
  // Scripts expect 2 from herdlet's mistakes, and 1 from those of `bermuda thread`.
  const code = isRoot ? "usage" : "unknown_command";
  if (first === undefined || /^(--?h(elp)?|help)$/.test(first)) {
    const shown = isRoot ? (await import("./legacy_names.ts")).commandsOf(cli.program) : group;
    cli.print(await (await import("./help.ts")).groupHelp(shown, path));
    return first !== undefined ? 0 : isRoot ? 2 : 1;
  }
  const names = commandNames(group);
  const guess = names.find((name) => name.endsWith(` ${first}`)) ?? nearest(first, names);
  throw new BusError(code, `unknown ${first.startsWith("-") ? "flag" : "command"} ${first}`, {
    hint: guess ? `did you mean \`${[...path, guess].join(" ")}\`?` : `see \`${path.join(" ")} --help\``,
  });
}

function commandNames(group: Group): string[] {
  const entries = Object.entries(group.routes);
  const nested = entries.flatMap(([name, route]) =>
    typeof route === "function" ? [] : commandNames(route).map((inner) => `${name} ${inner}`)
  );
  return [...entries.map(([name]) => name), ...nested];
}

async function printHelp(cli: Cli, command: Command, path: string[]): Promise<number> {
  cli.print((await import("./help.ts")).commandHelp(command, path));
  return 0;
}

function flagsOf(command: Command, { flags, fault }: Arguments, path: string[]): Record<string, unknown> {
  try {
    if (fault) throw fault;
    return parseFlags(command, flags);
  } catch (error) {
    if (!hasCode(error, "usage") || error.hint) throw error;
    throw new BusError("usage", error.message, { hint: `see \`${path.join(" ")} --help\`` });
  }
}
