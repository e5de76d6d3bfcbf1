import type { TestExpression } from "unbash";
import { matcher } from "./glob.ts";
import { type Arg, type At, pathOf, type Shell, type Status } from "./shell.ts";
import { expandPattern, expandText } from "./words.ts";

/** The status of `test` with these arguments. */
export function runTest(args: readonly Arg[], shell: Shell): Status {
  const [first, second, third] = args;
  if (args.includes(undefined) || args.length > 16) return undefined;
  if (args.length < 2) return !!first;
  if (args.length === 3 && /^(==?|!=)$/.test(second!)) return (first === third) === (second !== "!=");
  if (args.includes("-a", 1) || args.includes("-o", 1)) return undefined;
  if (first === "!") return not(runTest(args.slice(1), shell));
  return args.length === 2 ? unary(first!, second, shell) : undefined;
}

/** The status of `[[ … ]]`. */
export function runTestCommand(test: TestExpression, at: At): Status {
  switch (test.type) {
    case "TestUnary":
      return unary(test.operator, expandText(test.operand, at), at.shell);
    case "TestBinary": {
      const [left, right] = [expandText(test.left, at), expandPattern(test.right, at)];
      if (left === undefined || right === undefined || !/^(==?|!=)$/.test(test.operator)) return undefined;
      return matcher(right)(left) === (test.operator !== "!=");
    }
    case "TestLogical": {
      const decisive = test.operator === "||";
      const answers = test.operands.map((operand) => runTestCommand(operand, at));
      return answers.includes(decisive) ? decisive : answers.includes(undefined) ? undefined : !decisive;
    }
    case "TestNot": {
      const answer = runTestCommand(test.operand, at);
      return test.negations.length % 2 === 1 ? not(answer) : answer;
    }
    case "TestGroup":
      return runTestCommand(test.expression, at);
  }
}

function unary(operator: string, operand: Arg, shell: Shell): Status {
  if (operand === undefined) return undefined;
  if (operator === "-n" || operator === "-z") return (operand === "") === (operator === "-z");
  if (!/^-[efdsrwxLh]$/.test(operator)) return undefined;
  const path = pathOf(shell, operand);
  if (path === undefined) return operand === "" ? false : undefined;
  const kind = shell.disk.kind(path);
  if (operator === "-L" || operator === "-h") return shell.disk.isLink(path) || (kind && false);
  if (kind === undefined || kind === "missing") return kind && false;
  if (operator === "-f" || operator === "-d") return (kind === "file") === (operator === "-f");
  const info = operator === "-s" ? shell.disk.stat(path) : undefined;
  return info ? info.size > 0 : /[erw]/.test(operator) || undefined;
}

function not(status: Status): Status {
  return status === undefined ? undefined : !status;
}
