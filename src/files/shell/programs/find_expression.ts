import { nameOf } from "../disk.ts";
import { matcher } from "../glob.ts";
import type { Arg, Status } from "../shell.ts";

/** A file that `find` comes by. */
export interface Found {
  /** As `find` prints it. */
  word: string;
  path: string;
  /** The letter by which `-type` knows it. */
  type: "f" | "d" | "l";
  pruned?: boolean;
}

/** Part of an expression, which may act. It gives undefined where only running it would tell. */
export type Test = (found: Found) => Status;

/** Makes the test for a word that acts or sets an option, taking that word's arguments off `rest`. */
export type Actions = (word: string, rest: Arg[]) => Test | undefined;

/** Compiles the expression of `find`. Nothing after a test that it does not know is done. */
export function compile(words: readonly Arg[], actions: Actions): Test {
  const rest = [...words];
  const take = (...names: string[]): boolean => names.includes(rest[0] ?? "") && rest.shift() !== undefined;

  function either(): Test {
    const tests = [both()];
    while (take("-o", "-or")) tests.push(both());
    return until(true, tests);
  }

  function both(): Test {
    const tests: Test[] = [];
    while (rest.length > 0 && !["-o", "-or", ")"].includes(rest[0] ?? "")) {
      if (!take("-a", "-and")) tests.push(single());
    }
    return until(false, tests);
  }

  function single(): Test {
    if (take("!", "-not")) {
      const test = single();
      return (found) => {
        const status = test(found);
        return status === undefined ? status : !status;
      };
    }
    if (take("(")) {
      const test = either();
      take(")");
      return test;
    }
    const word = rest.shift() ?? "";
    return actions(word, rest) ?? primary(word, rest) ?? (() => undefined);
  }

  return either();
}

function until(decisive: boolean, tests: Test[]): Test {
  return (found) => {
    for (const test of tests) {
      const status = test(found);
      if (status !== !decisive) return status;
    }
    return !decisive;
  };
}

function primary(word: string, rest: Arg[]): Test | undefined {
  if (word === "-prune") return (found) => found.pruned = true;
  if (word === "-true" || word === "-false") return () => word === "-true";
  if (!/^-(type|i?(name|path|wholename))$/.test(word)) return undefined;
  const value = rest.shift();
  if (value === undefined || value.includes("[:")) return undefined;
  if (word === "-type") return ({ type }) => value.includes(type);
  const fold = (text: string): string => word[1] === "i" ? text.toLowerCase() : text;
  const matches = matcher(fold(value));
  return (found) => matches(fold(/^-i?name$/.test(word) ? nameOf(found.word) : found.word));
}
