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
  "\x1a": "ctrl-z",
} as const;

const [PASTE_START, PASTE_END] = ["\x1b[200~", "\x1b[201~"];
// deno-lint-ignore no-control-regex
const TOKEN = /^(?:\x1b\[[0-?]*[ -/]*[@-~]|\x1bO[A-Z]|\x1b[^\x1b]|[^])/u;
// deno-lint-ignore no-control-regex
const UNFINISHED = /^\x1b(?:O|\[[0-?]*[ -/]*)?$/;
// Nobody types this many different characters between two reads, and a key that is held down repeats one.
const BURST = 4;

/** The keys in what a terminal sent, and the start of an incomplete one. Alt keys and unknown ones are dropped. */
export function decodeKeys(input: string): { keys: Key[]; rest: string } {
  if (isBurst(input)) {
    const line = /^([^\r\n]*)[\r\n]$/.exec(input)?.[1];
    return { keys: line ? [pasted(line), { type: "key", name: "enter" }] : [pasted(input)], rest: "" };
  }
  const keys: Key[] = [];
  let rest = input;
  while (rest && !UNFINISHED.test(rest)) {
    if (rest.startsWith(PASTE_START)) {
      const end = rest.indexOf(PASTE_END);
      if (end < 0) break;
      keys.push(pasted(rest.slice(PASTE_START.length, end)));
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

/** How long to wait for more after an incomplete `rest`, and what it stands for if nothing comes. */
export function unfinished(rest: string): { waitMs: number; keys: Key[] } {
  if (rest.startsWith(PASTE_START)) return { waitMs: 5000, keys: [pasted(rest.slice(PASTE_START.length))] };
  return rest === "\x1b" ? { waitMs: 50, keys: [{ type: "key", name: "escape" }] } : { waitMs: 500, keys: [] };
}

/** How many rows a key moves in a panel of this height, if it is a key that moves. */
export function distanceOf(name: string, height: number): number | undefined {
  const page = Math.max(1, height - 1);
  const distances = { up: -1, k: -1, down: 1, j: 1, pageup: -page, pagedown: page };
  return new Map(Object.entries({ ...distances, home: -Infinity, g: -Infinity, end: Infinity, G: Infinity })).get(name);
}

/** Whether this is a paste that came without its marks, as from `tmux paste-buffer`. */
function isBurst(input: string): boolean {
  return !/[^\P{Cc}\t\r\n]/u.test(input) && new Set(input.replace(/[\t\r\n]/g, "")).size >= BURST;
}

function pasted(text: string): Key {
  return { type: "paste", text: text.replace(/\r\n?/g, "\n") };
}
