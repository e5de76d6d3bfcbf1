import { parse, TomlError } from "smol-toml";
import type { Env } from "./env.ts";
import { systemCause } from "./errors.ts";
import { nearest } from "./nearest.ts";
import { quoted, quotedName } from "./quoting.ts";
import { stateDir } from "./state_dir.ts";
import { firstChars } from "./text.ts";

// Each setting comes from the worktree's file, else from the state directory's, else from its default.
//
// | A file…                               | gives for the setting                                  |
// | ------------------------------------- | ------------------------------------------------------ |
// | is absent, or sound and silent on it  | nothing, so the next file is asked                     |
// | has a good value                      | that value, whatever else is wrong in the file         |
// | has a problem, and no good value      | the default, since a typo may hide a stricter setting  |

const COLLISION_MODES = ["deny", "warn", "off"] as const;
const MAX_KIB = 64;

/** What happens to a tool call that would destroy another agent's work. */
export type CollisionMode = typeof COLLISION_MODES[number];

/** Something wrong in a settings file. */
export interface Problem {
  file: string;
  /** Absent if the whole file is at fault. */
  line?: number;
  message: string;
  /** What to do about it. */
  hint: string;
}

/** The settings in force, and what is wrong in their files. */
export interface Settings extends Values {
  problems: Problem[];
}

interface Values {
  collisions: CollisionMode;
}

/** Takes what is wrong with a value. */
type Complain = (message: string, hint: string) => undefined;

const DEFAULTS: Values = { collisions: "deny" };

/** How to read each key. A new setting needs a field in `Values`, a default and a reader. */
const READERS: { [Key in keyof Values]: (value: unknown, complain: Complain) => Values[Key] | undefined } = {
  collisions(value, complain): CollisionMode | undefined {
    const word = typeof value === "string" ? value.trim().toLowerCase() : undefined;
    return COLLISION_MODES.find((mode) => mode === word) ??
      complain(`collisions is ${describeValue(value)}`, 'set it to "deny", "warn" or "off"');
  },
};

/** Reads `.muxbus.toml` in the worktree at `root` over `config.toml` in the state directory. It never throws. */
export function readSettings(env: Env, root: string | undefined): Settings {
  const settings: Settings = { ...DEFAULTS, problems: [] };
  for (const file of settingsFiles(env, root)) {
    const { values, problems } = readFile(file);
    Object.assign(settings, problems.length > 0 ? DEFAULTS : {}, values);
    settings.problems.push(...problems);
  }
  return settings;
}

/** Where a problem is and what it is, as `FILE:LINE: MESSAGE`. */
export function problemCause({ file, line, message }: Problem): string {
  return `${file}${line === undefined ? "" : `:${line}`}: ${message}`;
}

/** One line on a problem, with what to do about it. */
export function describeProblem(problem: Problem): string {
  return `${problemCause(problem)}; ${problem.hint}`;
}

/** The files that may hold settings, the weakest first. */
function settingsFiles(env: Env, root: string | undefined): string[] {
  const shared = root === undefined ? [] : [`${root}/.muxbus.toml`];
  try {
    return [`${stateDir(env)}/config.toml`, ...shared];
  } catch {
    // Whatever opens the store reports that there is no state directory.
    return shared;
  }
}

function readFile(file: string): { values: Partial<Values>; problems: Problem[] } {
  const refuse = (message: string, hint: string, line?: number): ReturnType<typeof readFile> => ({
    values: {},
    problems: [{ file, line, message, hint }],
  });
  let exists = false;
  try {
    const entry = Deno.lstatSync(file);
    exists = true;
    const { isFile, size } = entry.isSymlink ? Deno.statSync(file) : entry;
    // Opening a FIFO would hold the hook up for ever.
    if (!isFile) return refuse("it is not a regular file", "move it aside");
    if (size > MAX_KIB * 1024) return refuse(`it is over the limit of ${MAX_KIB} KiB`, "shorten it");
    // The decoder drops a byte order mark.
    const text = new TextDecoder().decode(Deno.readFileSync(file));
    return text.includes("\0") ? refuse("it is not UTF-8 text", "save it as UTF-8") : readText(file, text);
  } catch (error) {
    if (error instanceof TomlError) {
      return refuse("this is not valid TOML", 'write a setting once, as in collisions = "warn"', error.line);
    }
    if (!exists && !(error instanceof Deno.errors.PermissionDenied)) return { values: {}, problems: [] };
    return error instanceof Deno.errors.NotFound
      ? refuse("it is a link to a file that is missing", "mend or remove the link")
      : refuse(`it cannot be read: ${systemCause(error)}`, "make it a file that you can read");
  }
}

function readText(file: string, text: string): ReturnType<typeof readFile> {
  const values: Record<string, unknown> = {};
  const problems: Problem[] = [];
  for (const [written, value] of Object.entries(parse(text, { integersAsBigInt: "asNeeded" }))) {
    const complain: Complain = (message, hint) =>
      void problems.push({ file, line: lineOfKey(text, written), message, hint });
    const key = written.toLowerCase();
    if (!Object.hasOwn(READERS, key)) {
      const shown = firstChars(written, 40);
      const meant = nearest(shown, Object.keys(READERS));
      complain(
        `there is no setting ${quotedName(shown)}`,
        meant ? `did you mean ${meant}?` : `the settings are: ${Object.keys(READERS).join(", ")}`,
      );
    } else if (key in values) values[key] = complain(`${key} is set twice`, "remove one");
    else values[key] = READERS[key as keyof Values](value, complain);
    // A file of the wrong kind has thousands, and every hook would look for their lines.
    if (problems.length === 10) return { values: {}, problems };
  }
  return { values: Object.fromEntries(Object.entries(values).filter(([, value]) => value !== undefined)), problems };
}

/** The first line that starts with `key`, as a setting or a table. The parser keeps no positions. */
function lineOfKey(text: string, key: string): number | undefined {
  const index = text.split("\n").findIndex((line) => {
    const rest = line.replace(/^[\s[]*["']?/, "");
    return rest.startsWith(key) && /^["']?\s*[=.\]]/.test(rest.slice(key.length));
  });
  return index < 0 ? undefined : index + 1;
}

function describeValue(value: unknown): string {
  if (typeof value === "string") return quoted(firstChars(value, 40));
  if (typeof value !== "object") return String(value);
  return Array.isArray(value) ? "a list" : value instanceof Date ? "a date" : "a table";
}
