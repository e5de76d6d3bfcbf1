import type { Env } from "../platform/env.ts";
import { BusError, hasCode } from "../platform/errors.ts";
import { nearest } from "../platform/nearest.ts";
import { VERSION } from "../platform/version.ts";
import { sortArguments } from "./arguments.ts";
import { Cli } from "./cli.ts";
import { ROOT } from "./commands.ts";
import type { Command, Group, Loader } from "./definition.ts";
import { type ErrorForm, reportFailure } from "./failure.ts";
import { parseFlags } from "./stricli.ts";

interface Route {
  target: Group | Loader;
  /** The words that led to it, from the program's name on. */
  path: string[];
  rest: string[];
}

/** Runs one command line and returns its exit code. */
export async function main(args: string[], env: Env): Promise<number> {
  const cli = new Cli("muxbus", env);
  let form: ErrorForm = "none";
  try {
    const { target, path, rest } = findRoute(cli, takeSocketFlag(cli, args));
    if (typeof target !== "function") return await answerForGroup(cli, target, path, rest);
    const command = (await target()).default;
    const sorted = sortArguments(rest, command);
    const formOf = (json: unknown): ErrorForm => json ? "json" : command.printsEnvelope ? "envelope" : "none";
    form = formOf(sorted.flags.has("json"));
    if (sorted.help) return await printHelp(cli, command, path);
    const flags = await (sorted.fault ? Promise.reject(sorted.fault) : parseFlags(command, sorted.flags))
      .catch((error: unknown) => Promise.reject(pointToHelp(error, path)));
    form = formOf(flags.json);
    return await command.run(cli, flags, sorted.words, sorted.program) ?? 0;
  } catch (error) {
    return await reportFailure(cli, error, form);
  }
}

function takeSocketFlag(cli: Cli, args: string[]): string[] {
  const [flag, inline] = /^--s(?:o|oc|ock|ocke|ocket)?(?:=(.*))?$/s.exec(args[0] ?? "") ?? [];
  if (!flag) return args;
  cli.socketFlag = inline ?? args[1];
  if (!cli.socketFlag) throw new BusError("usage", "--socket needs a value", { hint: "write --socket PATH COMMAND" });
  return args.slice(inline === undefined ? 2 : 1);
}

function findRoute(cli: Cli, args: string[]): Route {
  // `help thread post` is `thread post --help`.
  const route: Route = {
    target: ROOT,
    path: [cli.program],
    rest: args[0] === "help" ? [...args.slice(1), "-h"] : args,
  };
  while (typeof route.target !== "function") {
    const { routes, aliases = {} }: Group = route.target;
    const [typed = "", ...rest] = route.rest;
    const name = Object.hasOwn(aliases, typed) ? aliases[typed]! : typed;
    if (!Object.hasOwn(routes, name)) break;
    if (typed === "room") cli.notice("`room` is now called `thread`; both do the same");
    Object.assign(route, { target: routes[name], path: [...route.path, name], rest });
  }
  return route;
}

async function answerForGroup(cli: Cli, group: Group, path: string[], [first]: string[]): Promise<number> {
  if (group === ROOT && /^(--v(e|er|ers|ersi|ersio|ersion)?|-v|version)$/i.test(first ?? "")) {
    cli.print(`${cli.program} ${VERSION} (deno ${Deno.version.deno})`);
    return 0;
  }
  // Scripts expect 2 from herdlet's mistakes, and 1 from those of `bermuda thread`.
  const code = group === ROOT ? "usage" : "unknown_command";
  if (first === undefined || /^(--?h(elp)?|help)$/.test(first)) {
    cli.print(await (await import("./help.ts")).groupHelp(group, path));
    return first !== undefined ? 0 : group === ROOT ? 2 : 1;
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

function pointToHelp(error: unknown, path: string[]): unknown {
  if (!hasCode(error, "usage") || error.hint || error.message.includes("; ")) return error;
  return new BusError("usage", error.message, { hint: `see \`${path.join(" ")} --help\`` });
}
