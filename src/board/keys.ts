/** What a person did at the keyboard. */
export type Key =
  | { type: "key"; name: KeyName }
  | { type: "char"; char: string }
  /** Text that must never be taken for commands. */
  | { type: "paste"; text: string };

type KeyName = typeof NAMES[keyof typeof NAMES];

const NAMES = {
  "\x1b[A": "up",
  "\x1bOA": "up",
  "\x1b[B": "down",
  "\x1bOB": "down",
  "\x1b[C": "right",
  "\x1bOC": "right",
  "\x1b[D": "left",
  "\x1bOD": "left",
  "\x1b[5~": "pageup",
  "\x1b[6~": "pagedown",
  "\x1b[H": "home",
  "\x1bOH": "home",
  "\x1b[1~": "home",
  "\x1b[F": "end",
  "\x1bOF": "end",
  "\x1b[4~": "end",
  "\x1b[Z": "backtab",
  "\x1b": "escape",
  "\t": "tab",
  "\r": "enter",
  "\n": "enter",
  "\x7f": "backspace",
  "\b": "backspace",
  "\x03": "ctrl-c",
  "\x15": "ctrl-u",
  "\x17": "ctrl-w",
} as const;

const [PASTE_START, PASTE_END] = ["\x1b[200~", "\x1b[201~"];
// deno-lint-ignore no-control-regex
const TOKEN = /^(?:\x1b\[[0-?]*[ -/]*[@-~]|\x1bO[A-Z]|[^])/u;
// deno-lint-ignore no-control-regex
const UNFINISHED = /^\x1b\[[0-?]*[ -/]*$/;

/** The keys in what a terminal sent, and the start of one that is not complete yet. Unknown sequences are dropped. */
export function decodeKeys(input: string): { keys: Key[]; rest: string } {
  const keys: Key[] = [];
  let rest = input;
  while (rest && !UNFINISHED.test(rest)) {
    if (rest.startsWith(PASTE_START)) {
      const end = rest.indexOf(PASTE_END);
      if (end < 0) break;
      keys.push({ type: "paste", text: rest.slice(PASTE_START.length, end).replace(/\r\n?/g, "\n") });
      rest = rest.slice(end + PASTE_END.length);
      continue;
    }
    const token = TOKEN.exec(rest)![0];
    if (Object.hasOwn(NAMES, token)) keys.push({ type: "key", name: NAMES[token as keyof typeof NAMES] });
    else if (!/^\p{Cc}/u.test(token)) keys.push({ type: "char", char: token });
    rest = rest.slice(token.length);
  }
  return { keys, rest };
}
