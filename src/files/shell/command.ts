import type { Assignment, Command } from "unbash";
import { runProgram } from "./programs/programs.ts";
import { redirect } from "./redirects.ts";
import { anyOf, type Arg, assign, type At, type Outcome, outcomeOf, type Shell } from "./shell.ts";
import { expandText, expandWord } from "./words.ts";

/** Follows a simple command in the shell's order: words, redirections, assignments, and then the program. */
export function runCommand(node: Command, at: At): Outcome {
  const { shell } = at;
  const assignments = node.prefix.filter((item) => item.type === "Assignment");
  const words = [...node.name ? [node.name] : [], ...node.args].flatMap((word) => {
    if (word.type === "Word") return expandWord(word, at);
    // An argument of `export` and its kin, which then needs only the name.
    runAssignment(word, at);
    return [word.name];
  });
  const { input, outputs, variables, exported } = shell;
  let outcome: Outcome = { failed: shell };
  if (words.length === 0) { for (const assignment of assignments) runAssignment(assignment, at); }
  if (redirect(node.redirects, at)) {
    if (words.length === 1 && words[0] === "exec") return { ok: shell };
    if (words.length === 0) {
      outcome = outcomeOf(shell, assignments.some(({ text }) => /\$\(|`/.test(text)) ? undefined : true);
    } else {
      for (const assignment of assignments) runAssignment(assignment, at);
      shell.exported = [...exported, ...assignments.map(({ name }) => name)];
      outcome = runFunction(words, at) ?? runProgram(words, at);
    }
  }
  for (const end of new Set([outcome.ok, outcome.failed])) {
    if (end && node.redirects.length > 0) Object.assign(end, { input, outputs });
    if (end && words.length > 0 && assignments.length > 0) {
      restore(end, variables, assignments.map(({ name }) => name));
      end.exported = exported;
    }
  }
  return outcome;
}

function runAssignment({ name, value, append, index }: Assignment, at: At): void {
  const old = append ? at.shell.variables.get(name) ?? [undefined] : [];
  if (value.type === "ArrayValue") {
    return assign(at.shell, name, ...old, ...value.elements.flatMap((word) => expandWord(word, at)));
  }
  const text = expandText(value, at);
  assign(at.shell, name, index || text === undefined || old.includes(undefined) ? undefined : (old[0] ?? "") + text);
}

function runFunction([name, ...args]: Arg[], { shell, scope }: At): Outcome | undefined {
  const body = name === undefined ? undefined : shell.functions.get(name);
  if (!body) return undefined;
  const { parameters, variables } = shell;
  const returns: Outcome[] = [];
  const locals: string[] = [];
  shell.parameters = args.includes(undefined) ? undefined : [undefined, ...args];
  const ended = scope.run(body, shell, { ...scope, locals, jumps: { exit: scope.jumps.exit, return: returns } });
  const outcome = anyOf([ended, ...returns]);
  for (const end of [outcome.ok, outcome.failed]) {
    if (!end) continue;
    end.parameters = parameters;
    restore(end, variables, locals);
  }
  return outcome;
}

function restore(shell: Shell, earlier: Shell["variables"], names: string[]): void {
  shell.variables = new Map([
    ...[...shell.variables].filter(([name]) => !names.includes(name)),
    ...[...earlier].filter(([name]) => names.includes(name)),
  ]);
}
