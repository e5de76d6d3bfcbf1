import { after, type Arg, assign, type At, inChild, type Outcome, pathOf, type Status } from "../shell.ts";
import { contents, plain, print } from "../streams.ts";
import { set } from "./builtins.ts";
import { readOptions } from "./options.ts";
import { runUnknown } from "./others.ts";
import type { Call } from "./program.ts";

/** The programs that run the rest of their arguments, each with its options that take a value. */
export const WRAPPERS: Record<string, string> = {
  env: "u unset C chdir S split-string",
  sudo: "u user g group h host p prompt C D chdir R T U",
  doas: "u C",
  timeout: "s signal k kill-after",
  nice: "n adjustment",
  ionice: "c n",
  stdbuf: "i o e",
  time: "f format o output",
  exec: "a",
  nohup: "",
  setsid: "",
  busybox: "",
};

/** One of `WRAPPERS`. */
export function wrapper(call: Call): Status | Outcome {
  const { name, args, scope } = call;
  const options = readOptions(args, WRAPPERS[name], true);
  if (name === "sudo" && options.has("l", "v", "V")) return undefined;
  if (name === "sudo" ? options.has("i", "e", "R") : options.has("S", "split-string")) return runUnknown(call);
  const words = options.operands.slice(name === "timeout" ? 1 : 0);
  const outcome = inChild(call, (child) => {
    const { shell } = child;
    if (name === "sudo" || (name === "env" && options.has("i", "u", "unset"))) shell.exported = [];
    if (options.has("chdir", name === "env" ? "C" : "D")) {
      shell.cwd = pathOf(shell, options.value("chdir", "C", "D"));
      if (shell.cwd && shell.disk.kind(shell.cwd) === "missing") return { failed: shell };
    }
    while (/^\w+=/.test(words[0] ?? "")) {
      const [variable = "", ...value] = words.shift()!.split("=");
      assign(shell, variable, value.join("="));
      shell.exported = [...shell.exported, variable];
    }
    if (words.length > 0) return call.start(words, child);
    print(child, plain());
    return { ok: shell };
  });
  if (name !== "exec") return outcome;
  scope.jumps.exit?.push(outcome);
  return {};
}

/** `command` and `builtin`, which run in the shell itself. */
export function command(call: Call): Status | Outcome {
  const options = readOptions(call.args, "", true);
  if (!options.has("v", "V")) return options.operands.length === 0 || call.start(options.operands, call);
  print(call, plain());
  return undefined;
}

/** `muxbus`, which changes no file of its own accord, but runs the command of `thread with`. */
export function muxbus(call: Call): Status | Outcome {
  const dashes = call.args.indexOf("--");
  const own = call.args.slice(0, Math.max(dashes, 0));
  if (own[0] === "thread" && own.includes("with") && !own.includes("--help")) {
    const leased = [...call.scope.leased ?? [], ...own.slice(own.indexOf("with") + 1).flatMap((word) => word ?? [])];
    const { ok, failed } = inChild(
      call,
      ({ shell, scope }) => call.start(call.args.slice(dashes + 1), { shell, scope: { ...scope, leased } }),
    );
    return { ok, failed: failed ?? call.shell };
  }
  print(call, plain());
  return undefined;
}

/** `xargs`. Words that the line does not tell reach its command as one unknown word. */
export function xargs(call: Call): Status {
  const options = readOptions(call.args, "I i? n L P d a s E max-args max-procs delimiter arg-file", true);
  if (options.has("p", "interactive")) return undefined;
  const command = options.operands.length > 0 ? options.operands : ["echo"];
  const mark = options.has("I", "i", "replace") ? options.value("I", "i", "replace") || "{}" : undefined;
  const text = options.has("a", "arg-file", "E", "L") ? undefined : call.shell.input.text;
  const delimiter = options.has("0", "null") ? "\0" : options.value("d", "delimiter")?.replace("\\n", "\n");
  const items = text === undefined || (!delimiter && /["'\\]/.test(text))
    ? [undefined]
    : text.split(delimiter ?? (mark ? "\n" : /\s+/)).filter((item) => item !== "");
  const size = mark ? 1 : Number(options.value("n", "max-args")) || Infinity;
  for (let first = 0; first < items.length; first += Math.max(1, size)) {
    const batch = items.slice(first, first + size);
    startApart(call, mark ? filledIn(command, mark, batch[0]) : [...command, ...batch]);
  }
  return undefined;
}

/** `words` with `item` in place of each `mark`. */
export function filledIn(words: readonly Arg[], mark: string, item: Arg): Arg[] {
  return words.map((word) => !word?.includes(mark) ? word : item && word.split(mark).join(item));
}

/** Follows a command that `call` starts as a process with no input, in the directory `cwd`. */
export function startApart(call: Call, words: readonly Arg[], cwd: Arg = call.shell.cwd): Status {
  call.scope.budget.spend(5);
  const outcome = inChild(
    call,
    ({ shell, scope }) => call.start(words, { shell: { ...shell, cwd, input: plain() }, scope }),
  );
  call.shell.disk = (after(outcome) ?? call.shell).disk;
  return outcome.ok && outcome.failed ? undefined : !outcome.failed;
}

/** `sh` and its kin, with code from `-c`, from standard input or from a script that the line wrote. */
export function innerShell(call: Call): Status | Outcome {
  const options = readOptions(call.args, "o O rcfile init-file", true);
  const { operands } = options;
  if (options.has("n")) return undefined;
  const reads = !options.has("c") && (operands.length === 0 || options.has("s"));
  const code = reads ? call.shell.input.text : options.has("c") ? operands[0] : contents(call, operands[0]).text;
  if (code === undefined) return runUnknown(call);
  const parameters: Arg[] = reads
    ? [undefined, ...operands]
    : !options.has("c")
    ? operands
    : [operands[1], ...operands.slice(2)];
  return inChild(call, ({ shell, scope }: At) => {
    shell.variables = new Map([...shell.variables].filter(([name]) => shell.exported.includes(name)));
    Object.assign(shell, { functions: new Map(), options: [], directories: [] }, reads ? { input: plain() } : {});
    set({ ...call, shell, args: call.args.slice(0, call.args.length - operands.length) });
    shell.parameters = operands.includes(undefined) ? undefined : parameters;
    return scope.run(code, shell, { ...scope, tested: false, locals: undefined });
  });
}
