import type { Env } from "./env.ts";
import { systemCause } from "./errors.ts";
import { nearest } from "./nearest.ts";
import { quotedName } from "./quoting.ts";
import { type LeaseRule, readLeaseRules, salvageLeaseRules } from "./settings/lease_rules.ts";
import { type Complain, complainOfSyntax, describeValue, indexOfKey, parseToml } from "./settings/toml.ts";
import { stateDir } from "./state_dir.ts";
import { firstChars } from "./text.ts";

// Each setting comes from the worktree's file, else from the state directory's, else from its default.
//
// | A file…                               | gives for the setting                                  |
// | ------------------------------------- | ------------------------------------------------------ |
// | is absent, or sound and silent on it  | nothing, so the next file is asked                     |
// | has a good value                      | that value, whatever else is wrong in the file         |
// | has a problem, and no good value      | the default, since a typo may hide a stricter setting  |
//
// The `[[lease]]` rules of both files apply.

const COLLISION_MODES = ["deny", "warn", "off"] as const;
const MAX_KIB = 64;
const MAX_PROBLEMS = 10;
const RULES = "lease";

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
  /** The state directory's first. */
  rules: LeaseRule[];
  problems: Problem[];
}

interface Values {
  collisions: CollisionMode;
}

type FileSettings = Pick<Settings, "rules" | "problems"> & { values: Partial<Values> };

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
  const settings: Settings = { ...DEFAULTS, rules: [], problems: [] };
  for (const file of settingsFiles(env, root)) {
    const { values, rules, problems } = readFile(file);
    Object.assign(settings, problems.length > 0 ? DEFAULTS : {}, values);
    settings.rules.push(...rules);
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

function readFile(file: string): FileSettings {
  const refuse = (message: string, hint: string): FileSettings => ({
    values: {},
    rules: [],
    problems: [{ file, line: undefined, message, hint }],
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
    if (!exists && !(error instanceof Deno.errors.PermissionDenied)) return { values: {}, rules: [], problems: [] };
    return error instanceof Deno.errors.NotFound
      ? refuse("it is a link to a file that is missing", "mend or remove the link")
      : refuse(`it cannot be read: ${systemCause(error)}`, "make it a file that you can read");
  }
}

function readText(file: string, text: string): FileSettings {
  const lines = text.split("\n");
  const problems: Problem[] = [];
  const complain: Complain = (message, hint, line) => {
    const isNew = !problems.some((other) => other.line === line && other.message === message);
    if (isNew && problems.length < MAX_PROBLEMS) problems.push({ file, line, message, hint });
  };
  const parsed = parseToml(text);
  if (typeof parsed === "number") {
    complainOfSyntax(complain, lines, parsed);
    return { values: {}, rules: salvageLeaseRules(lines, complain), problems };
  }
  const values: Record<string, unknown> = {};
  const rules: LeaseRule[] = [];
  for (const [written, value] of Object.entries(parsed)) {
    const key = written.toLowerCase();
    const here: Complain = (message, hint, line) =>
      complain(message, hint, line ?? (indexOfKey(lines, written) + 1 || undefined));
    if (key === RULES) rules.push(...readLeaseRules(value, lines, here));
    // A file of the wrong kind has thousands, and every hook would look for their lines.
    else if (problems.length === MAX_PROBLEMS) continue;
    else if (!Object.hasOwn(READERS, key)) complainOfKey(written, here);
    else if (key in values) values[key] = here(`${key} is set twice`, "remove one");
    else values[key] = READERS[key as keyof Values](value, here);
  }
  const good = Object.entries(values).filter(([, value]) => value !== undefined && problems.length < MAX_PROBLEMS);
  return { values: Object.fromEntries(good), rules, problems };
}

function complainOfKey(written: string, complain: Complain): void {
  const [shown, keys] = [firstChars(written, 40), [...Object.keys(READERS), RULES]];
  const meant = nearest(shown, keys);
  complain(
    `there is no setting ${quotedName(shown)}`,
    meant ? `did you mean ${meant}?` : `the settings are: ${keys.join(", ")}`,
  );
}
