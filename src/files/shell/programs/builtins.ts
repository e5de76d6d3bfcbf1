import { runTest } from "../conditions.ts";
import { recordUnknown } from "../record.ts";
import { type Arg, assign, fork, type Outcome, outcomeOf, pathOf, type Status } from "../shell.ts";
import { plain, print } from "../streams.ts";
import { readOptions } from "./options.ts";
import type { Call } from "./program.ts";

const SHORT_OPTIONS: Record<string, string> = { e: "errexit", C: "noclobber", f: "noglob" };

/** `cd`, `pushd` and `popd`. */
export function changeDirectory(call: Call): Status | Outcome {
  const { name, args, shell } = call;
  const options = readOptions(args);
  const { operands } = options;
  if (operands.length > 1 && !operands.includes(undefined)) return false;
  if (name === "popd" && shell.directories.length === 0) return false;
  let [word] = operands;
  if (name !== "cd" && (/^[-+]/.test(args[0] ?? "") || (name === "pushd" && args.length === 0))) word = undefined;
  else if (name === "popd") word = shell.directories[0];
  else if (operands.length === 0 || word === "-") word = shell.variables.get(word ? "OLDPWD" : "HOME")?.[0];
  const path = pathOf(shell, word === "" ? "." : word, !options.has("P"));
  const kind = path && shell.disk.kind(path);
  if (kind === "missing" || kind === "file") return false;
  const failed = kind === "directory" ? undefined : fork(shell);
  if (name !== "cd") {
    shell.directories = name === "popd" ? shell.directories.slice(1) : [shell.cwd, ...shell.directories];
  }
  if (name !== "cd" || word === "-") print(call, plain());
  assign(shell, "OLDPWD", shell.cwd);
  shell.cwd = path && options.has("P") ? shell.disk.real(path) : path;
  return { ok: shell, failed };
}

/** `exit`, `return`, `break` and `continue`. */
export function jump({ name, args, shell, scope }: Call): Status | Outcome {
  const target = scope.jumps[name as keyof typeof scope.jumps];
  if (!target) return false;
  const loops = name === "break" || name === "continue";
  target.push(outcomeOf(shell, loops || (args[0] === undefined ? undefined : args[0] === "0")));
  return {};
}

/** `set`, for its options and for `$1` and the rest. */
export function set({ args, shell }: Call): Status {
  for (let index = 0; index < args.length; index++) {
    const arg = args[index];
    if (arg === undefined || arg === "--" || !/^[-+]/.test(arg)) {
      shell.parameters = args.includes(undefined) ? undefined : [undefined, ...args.slice(index + +(arg === "--"))];
      break;
    }
    const names = [...arg.slice(1, 32)].map((letter) => letter === "o" ? args[++index] : SHORT_OPTIONS[letter]);
    shell.options = switched(shell.options, names, arg[0] === "-");
  }
  return true;
}

/** `shopt`. */
export function shopt({ args, shell }: Call): Status {
  const options = readOptions(args);
  if (!options.has("s", "u")) return undefined;
  shell.options = switched(shell.options, options.operands, options.has("s"));
  return true;
}

/** `shift`. */
export function shift({ args, shell }: Call): Status {
  shell.parameters = args.length > 0 ? undefined : shell.parameters?.filter((_, index) => index !== 1);
  return undefined;
}

/** `export`, `local` and their kin. Their assignments have been made already. */
export function declare({ name, args, shell, scope }: Call): Status {
  const options = readOptions(args);
  for (const operand of options.operands) {
    const [variable, ...value] = operand?.split("=") ?? [];
    if (!variable) continue;
    if (value.length > 0) assign(shell, variable, value.join("="));
    if (options.has("n", "i", "l", "u", "A")) assign(shell, variable, undefined);
    if (name === "export" || options.has("x")) shell.exported = [...shell.exported, variable];
    else if (name !== "readonly") scope.locals?.push(variable);
  }
  return true;
}

/** `unset`. */
export function unset({ args, shell }: Call): Status {
  const options = readOptions(args);
  const kept = (name: string): boolean => !options.operands.includes(name);
  if (options.has("f")) shell.functions = new Map([...shell.functions].filter(([name]) => kept(name)));
  else shell.variables = new Map([...shell.variables].filter(([name]) => kept(name)));
  shell.exported = shell.exported.filter(kept);
  return true;
}

/** `read`, which takes one line of known input, and builtins that set variables to what the line does not tell. */
export function read({ name, args, shell }: Call): Status {
  const options = readOptions(args, "d n N p t u");
  const { text } = shell.input;
  const ending = !options.has("d") ? "\n" : options.value("d") === "" ? "\0" : undefined;
  const simple = name === "read" && options.operands.length === 1 && !options.has("a", "n", "N", "u");
  for (const variable of options.operands) if (variable) assign(shell, variable, undefined);
  if (!simple || !ending || text === undefined || text.includes("\\")) {
    shell.input = { ...shell.input, text: undefined };
    return undefined;
  }
  const end = text.indexOf(ending);
  const line = end < 0 ? text : text.slice(0, end);
  assign(shell, options.operands[0] ?? "", shell.variables.has("IFS") ? line : line.trim());
  shell.input = { ...shell.input, text: text.slice(line.length + 1) };
  return end >= 0;
}

/** `test` and `[`. */
export function test({ name, args, shell }: Call): Status {
  return name === "test" ? runTest(args, shell) : args.at(-1) === "]" && runTest(args.slice(0, -1), shell);
}

/** `eval`. */
export function evaluate(call: Call): Status | Outcome {
  const { args, shell, scope } = call;
  return args.includes(undefined) ? source(call) : scope.run(args.join(" "), shell, scope);
}

/** `trap`. Its code runs at a time that the line does not tell. */
export function trap(call: Call): Status {
  if (call.args.length > 1 && !/^(-.?)?$/.test(call.args[0] ?? "?")) recordUnknown(call);
  return true;
}

/** `source`. The script may set any variable, and is taken to leave the directory alone. */
export function source(call: Call): Status {
  recordUnknown(call, call.args);
  call.shell.variables = new Map([...call.shell.variables].filter(([name]) => name === "HOME"));
  return undefined;
}

function switched(options: readonly string[], names: readonly Arg[], on: boolean): string[] {
  const others = options.filter((name) => !names.includes(name));
  return on ? [...others, ...names.filter((name) => name !== undefined)] : others;
}
