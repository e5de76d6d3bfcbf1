import type { Arg } from "../shell.ts";

/** A command's arguments, sorted into options and operands. An option is named without its dashes. */
export interface Options {
  operands: Arg[];
  has(...names: string[]): boolean;
  /** The value of the last of these options. */
  value(...names: string[]): Arg;
  /** Which of these options came last. */
  last(...names: string[]): string | undefined;
}

/**
 * Reads arguments as GNU programs do. `valued` names the options that take a value, with spaces between them. After a
 * name, `?` means that the value must be attached. With `inOrder`, the first operand ends the options.
 */
export function readOptions(args: readonly Arg[], valued = "", inOrder = false): Options {
  const takes = valued.split(" ");
  const found: [name: string, value?: Arg][] = [];
  const operands: Arg[] = [];
  for (let index = 0; index < args.length; index++) {
    const arg = args[index];
    const isOperand = arg === undefined || arg === "-" || !arg.startsWith("-");
    if (arg === "--" || (isOperand && inOrder)) {
      operands.push(...args.slice(isOperand ? index : index + 1));
      break;
    } else if (isOperand) {
      operands.push(arg);
    } else if (arg.startsWith("--")) {
      const [name = "", ...value] = arg.slice(2).split("=");
      found.push([name, value.length > 0 ? value.join("=") : takes.includes(name) ? args[++index] : undefined]);
    } else {
      for (let at = 1; at < Math.min(arg.length, 32); at++) {
        const [name, rest] = [arg[at]!, arg.slice(at + 1)];
        found.push([name, takes.includes(name) ? rest || args[++index] : rest]);
        if (takes.includes(name) || takes.includes(`${name}?`)) break;
      }
    }
  }
  const find = (names: string[]): [string, Arg?] | undefined => found.findLast(([name]) => names.includes(name));
  return {
    operands,
    has: (...names) => find(names) !== undefined,
    value: (...names) => find(names)?.[1],
    last: (...names) => find(names)?.[0],
  };
}
