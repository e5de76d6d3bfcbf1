// Which words of the command that started a coding agent still apply when its conversation is resumed.
//
// | The word is                                      | It is                                                  |
// | ------------------------------------------------ | ------------------------------------------------------ |
// | a `lasting` flag                                 | kept, with its values                                  |
// | a flag for that start `once`                     | dropped, with its values                               |
// | an unknown flag                                  | kept, with the next word unless that has a blank in it |
// | no flag: a prompt, a subcommand, or a session id | dropped                                                |

/** A program's flags, between blanks. A final `=` marks one that takes a value, and `*` one that takes several. */
export interface StartFlags {
  /** These set how the agent works. */
  lasting: string;
  /** These give the first prompt, choose a session or a directory, or serve only a run with no screen. */
  once: string;
}

interface FlagSyntax {
  isLasting: boolean;
  values: number;
}

const FLAG = /^(--[a-z][\w.-]*(=|$)|-[a-z])/i;
const VALUES: Record<string, number> = { "=": 1, "*": Infinity };

/** The flags of `args` to resume with. */
export function lastingFlags(flags: StartFlags, args: string[]): string[] {
  const known = new Map([...syntaxOf(flags.lasting, true), ...syntaxOf(flags.once, false)]);
  const rest = args.slice(0, args.includes("--") ? args.indexOf("--") : undefined);
  const kept: string[] = [];
  for (let word; (word = rest.shift()) !== undefined;) {
    if (!FLAG.test(word)) continue;
    // One dash may also lead a name of several letters, as in pi's -nt.
    const name = known.has(word) ? word : /^--[^=]+|^../.exec(word)![0];
    const syntax = known.get(spelling(name));
    // As in -yp, which is -y -p.
    if (syntax?.values === 0 && word !== name && /^-\w\w/.test(word)) {
      rest.unshift(name, `-${word.slice(2)}`);
      continue;
    }
    const values = rest.splice(0, word === name ? countValues(syntax, rest) : 0);
    if (syntax?.isLasting ?? true) kept.push(word, ...values);
  }
  return kept;
}

function syntaxOf(flags: string, isLasting: boolean): [string, FlagSyntax][] {
  return flags.trim().split(/\s+/).map((flag) => [
    spelling(flag.replace(/[=*]$/, "")),
    { isLasting, values: VALUES[flag.at(-1)!] ?? 0 },
  ]);
}

/** Some programs take --allowedTools for --allowed-tools. */
function spelling(name: string): string {
  return name.startsWith("--") ? `--${name.replaceAll("-", "").toLowerCase()}` : name;
}

function countValues(syntax: FlagSyntax | undefined, following: string[]): number {
  const nextFlag = following.findIndex((word) => FLAG.test(word));
  const available = nextFlag < 0 ? following.length : nextFlag;
  const [next = ""] = following;
  // Without its `false`, a switch would mean the opposite.
  const wanted = syntax ? syntax.values || Number(/^(true|false)$/.test(next)) : Number(!/\s/.test(next));
  return Math.min(wanted, available);
}
