import { type AndOr, type CompoundList, parse, type ParsedScript, type Pipeline, type Statement } from "unbash";
import type { PipelineNode } from "unbash";
import { runCommand } from "./command.ts";
import { runCase, runFor, runIf, runWhile } from "./compound.ts";
import { runTestCommand } from "./conditions.ts";
import { plainGitFor } from "./git_idioms.ts";
import { redirect } from "./redirects.ts";
import { after, anyOf, fork, inChild, type Outcome, outcomeOf, type Scope, type Shell, split } from "./shell.ts";
import { held, openPipe } from "./streams.ts";

type Node = ParsedScript | CompoundList | Statement | AndOr | PipelineNode;

const DEEPEST = 40;
const MOST_OPEN = 16;
const LONGEST_CODE = 256 * 1024;

/** Follows shell code along every way that it can take. It throws if the code cannot be understood. */
export function run(code: string | Node, shell: Shell, scope: Scope): Outcome {
  if (scope.depth > DEEPEST) throw new RangeError("the line nests too deeply");
  const outcome = runNode(typeof code === "string" ? parsed(code, scope) : code, shell, {
    ...scope,
    depth: scope.depth + 1,
  });
  const ends = typeof code !== "string" && /^(Command|Pipeline|Subshell|TestCommand)$/.test(code.type);
  if (!ends || scope.tested || !outcome.failed?.options.includes("errexit")) return outcome;
  const { ok, failed } = split(outcome);
  scope.jumps.exit?.push({ failed });
  return { ok };
}

function parsed(code: string, scope: Scope): ParsedScript {
  if (code.length > LONGEST_CODE) throw new RangeError("the line is too long");
  scope.budget.spend(code.length / 128);
  // The parser takes seconds over thousands of substitutions that are never closed.
  let open = 0;
  for (const mark of code.match(/[$<>]\(|\)/g) ?? []) {
    open = mark === ")" ? Math.max(0, open - 1) : open + 1;
    if (open > MOST_OPEN) throw new RangeError("the line nests too deeply");
  }
  return parse(code);
}

function runNode(node: Node, shell: Shell, scope: Scope): Outcome {
  const at = { shell, scope };
  scope.budget.spend(node.type === "Command" ? 10 : 1);
  switch (node.type) {
    case "Script":
      if (node.errors?.length) throw new SyntaxError(node.errors[0]!.message);
      return runList(node.commands, shell, scope);
    case "CompoundList":
      return runList(node.commands, shell, scope);
    case "Statement": {
      if (!node.background) return runNode(node.command, shell, scope);
      const job = inChild(at, (child) => run(node.command, child.shell, { ...child.scope, background: true }));
      return { ok: after(job) };
    }
    case "AndOr":
      return runAndOr(node, shell, scope);
    case "Pipeline":
    case "Command": {
      const plain = plainGitFor(node, shell);
      if (plain) return run(plain, shell, scope);
      return node.type === "Command" ? runCommand(node, at) : runPipeline(node, shell, scope);
    }
    case "Redirected": {
      const { input, outputs } = shell;
      const outcome = redirect(node.redirects, at) ? run(node.command, shell, scope) : { failed: shell };
      for (const end of [outcome.ok, outcome.failed]) if (end) Object.assign(end, { input, outputs });
      return outcome;
    }
    case "Subshell":
      return inChild(at, (child) => run(node.body, child.shell, child.scope));
    case "BraceGroup":
      return run(node.body, shell, scope);
    case "Function":
      shell.functions = new Map(shell.functions).set(node.name.value, node.body);
      return { ok: shell };
    case "If":
      return runIf(node, at);
    case "Case":
      return runCase(node, at);
    case "For":
    case "Select":
    case "ArithmeticFor":
      return runFor(node, at);
    case "While":
      return runWhile(node, at);
    case "TestCommand":
      return outcomeOf(shell, runTestCommand(node.expression, at));
    case "ArithmeticCommand": {
      const names: string[] = node.body.match(/\w+/g) ?? [];
      shell.variables = new Map([...shell.variables].filter(([name]) => !names.includes(name)));
      return outcomeOf(shell, undefined);
    }
    case "Coproc":
      throw new SyntaxError("a coprocess is not followed");
  }
}

function runList(statements: readonly Statement[], shell: Shell, scope: Scope): Outcome {
  let outcome: Outcome = { ok: shell };
  for (const statement of statements) {
    const next = after(outcome);
    if (!next) break;
    outcome = run(statement.background ? statement : statement.command, next, scope);
  }
  return outcome;
}

function runAndOr({ commands, operators }: AndOr, shell: Shell, scope: Scope): Outcome {
  let outcome: Outcome = { ok: shell };
  for (const [index, command] of commands.entries()) {
    const { ok, failed } = split(outcome);
    const [next, skipping] = operators[index - 1] === "||" ? [failed, { ok }] : [ok, { failed }];
    const tested = scope.tested || index < commands.length - 1;
    if (next) outcome = anyOf([run(command, next, { ...scope, tested }), skipping]);
  }
  return outcome;
}

function runPipeline({ commands, prefixes }: Pipeline, shell: Shell, scope: Scope): Outcome {
  const negations = prefixes.filter(({ type }) => type === "Negation").length;
  let outcome: Outcome = { ok: shell };
  let input = shell.input;
  let mayFail = false;
  const reading = new Set<string>();
  for (const [index, command] of commands.entries()) {
    let pipe = "";
    mayFail ||= outcome.failed !== undefined;
    if (commands.length === 1) outcome = run(command, shell, { ...scope, tested: scope.tested || negations > 0 });
    else {
      outcome = inChild({ shell: after(outcome) ?? shell, scope: { ...scope, reading } }, (child) => {
        child.shell.input = input;
        if (index < commands.length - 1) pipe = openPipe(child);
        return run(command, child.shell, child.scope);
      });
    }
    if (pipe) input = held(after(outcome) ?? shell, pipe);
  }
  if (mayFail && outcome.ok && shell.options.includes("pipefail")) outcome.failed ??= fork(outcome.ok);
  return negations % 2 === 1 ? { ok: outcome.failed, failed: outcome.ok } : outcome;
}
