import { BusError } from "../platform/errors.ts";
import type { Cli } from "./cli.ts";
import { ALL_COMMANDS } from "./commands.ts";
import type { Group, Loader } from "./definition.ts";

/** How far a command line's first words lead. */
export interface Route {
  target: Group | Loader;
  /** The words that led to it, from the program's name on. */
  path: string[];
  rest: string[];
}

/** Gives a leading `--socket PATH` to `cli`, and returns the arguments after it. */
export function takeSocketFlag(cli: Cli, args: string[]): string[] {
  const [flag, inline] = /^--s(?:o|oc|ock|ocke|ocket)?(?:=(.*))?$/s.exec(args[0] ?? "") ?? [];
  if (!flag) return args;
  cli.socketFlag = inline ?? args[1];
  if (!cli.socketFlag) throw new BusError("usage", "--socket needs a value", { hint: "write --socket PATH COMMAND" });
  return args.slice(inline === undefined ? 2 : 1);
}

/** Follows `args` through the groups for as long as they name commands. */
export function findRoute(program: string, args: string[]): Route {
  // `help thread post` is `thread post --help`.
  const route: Route = {
    target: ALL_COMMANDS,
    path: [program],
    rest: args[0] === "help" ? [...args.slice(1), "-h"] : args,
  };
  while (typeof route.target !== "function") {
    const { routes, aliases = {} }: Group = route.target;
    const [typed = "", ...rest] = route.rest;
    const name = Object.hasOwn(aliases, typed) ? aliases[typed]! : typed;
    if (!Object.hasOwn(routes, name)) break;
    Object.assign(route, { target: routes[name], path: [...route.path, name], rest });
  }
  return route;
}

/** Whether a first argument asks for the version. */
export function asksForVersion(first: string = ""): boolean {
  return /^(--v(e|er|ers|ersi|ersio|ersion)?|-v|version)$/i.test(first);
}
