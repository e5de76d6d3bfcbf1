import type { Word } from "./invocation.ts";

/** A subcommand's arguments, with its flags under their long names. */
export class Arguments {
  /** Each use of a flag, with its value if it takes one. */
  readonly flags: Map<string, Word[]> = new Map();
  /** The flags whose last use was `--no-NAME`. */
  readonly negated: Set<string> = new Set();
  /** The other words before `--`. */
  readonly words: Word[] = [];
  /** The words after `--`, if there is one. */
  afterDashes: Word[] | undefined;

  constructor(readonly all: Word[]) {}

  /** Whether any of these flags is on. */
  has(...names: string[]): boolean {
    return names.some((name) => this.flags.has(name));
  }

  /** The last value of a flag. */
  value(name: string): Word {
    return this.flags.get(name)?.at(-1);
  }

  /** The words on both sides of `--`. */
  get operands(): Word[] {
    return [...this.words, ...this.afterDashes ?? []];
  }
}

interface Flag {
  short: string | undefined;
  name: string;
  value: "none" | "required" | "optional";
}

/**
 * Reads arguments as git does, or returns undefined if git would only print its usage. `syntax` lists the flags:
 *
 * | Entry        | Accepts                                       |
 * | ------------ | --------------------------------------------- |
 * | `f,force`    | `-f`, `-fq`, `--force`, `--for`, `--no-force` |
 * | `d`          | `-d`                                          |
 * | `m,message=` | `-m x`, `-mx`, `--message x`, `--message=x`   |
 * | `t,track?`   | `-t`, `-tx`, `--track`, `--track=x`           |
 */
export function parseArguments(args: Word[], syntax: string): Arguments | undefined {
  const flags = syntax.trim().split(/\s+/).map(parseFlag);
  const parsed = new Arguments(args);
  const rest = [...args];
  const use = ({ name, value }: Flag, attached: string | undefined): boolean => {
    const takesNext = value === "required" && attached === undefined;
    if (takesNext ? rest.length === 0 : value === "none" && attached !== undefined) return false;
    parsed.flags.set(name, [...parsed.flags.get(name) ?? [], takesNext ? rest.shift() : attached]);
    parsed.negated.delete(name);
    return true;
  };
  while (rest.length > 0) {
    const word = rest.shift();
    if (word === "--") parsed.afterDashes = rest.splice(0);
    else if (word === undefined || !/^-./s.test(word)) parsed.words.push(word);
    else if (word.startsWith("--")) {
      const [, name = "", attached] = /^--([^=]*)(?:=(.*))?$/s.exec(word)!;
      const flag = longFlag(name, flags);
      const negated = name.startsWith("no-") ? longFlag(name.slice(3), flags) : undefined;
      if (negated) {
        parsed.flags.delete(negated.name);
        parsed.negated.add(negated.name);
      } else if (!flag || !use(flag, attached)) return undefined;
    } else {
      for (let index = 1; index < word.length; index++) {
        const flag = flags.find(({ short }) => short === word[index]);
        if (!flag || !use(flag, flag.value === "none" ? undefined : word.slice(index + 1) || undefined)) {
          return undefined;
        }
        if (flag.value !== "none") break;
      }
    }
  }
  return parsed;
}

/** `words`, if all of them are known. */
export function known(words: Word[]): string[] | undefined {
  return words.every((word) => word !== undefined) ? words : undefined;
}

function parseFlag(entry: string): Flag {
  const names = entry.replace(/[=?]$/, "").split(",");
  return {
    short: names.find((name) => name.length === 1),
    name: names.at(-1)!,
    value: entry.endsWith("=") ? "required" : entry.endsWith("?") ? "optional" : "none",
  };
}

function longFlag(start: string, flags: Flag[]): Flag | undefined {
  const matches = flags.filter(({ name }) => name.length > 1 && name.startsWith(start));
  return matches.find(({ name }) => name === start) ?? (matches.length === 1 ? matches[0] : undefined);
}
