import type { ParameterExpansionPart, Word } from "unbash";
import { matcher } from "./glob.ts";
import type { Arg, Shell } from "./shell.ts";

/** How to expand the word after an operator. */
export interface Operands {
  text(word: Word): Arg;
  pattern(word: Word): Arg;
}

const LONGEST_TRIMMED = 256;

/** The value of `$name`. Only `$@` has more or less than one. */
export function valuesOf(shell: Shell, name: string): readonly Arg[] {
  if (name === "@") return shell.parameters?.slice(1) ?? [undefined];
  if (/^\d+$/.test(name)) return [shell.parameters && (+name < shell.parameters.length ? shell.parameters[+name] : "")];
  return [name === "PWD" ? shell.cwd : shell.variables.get(name)?.[0]];
}

/** The value of `${…}`: a variable, an array, a default, or a value with a part cut off or replaced. */
export function expandParameter(part: ParameterExpansionPart, shell: Shell, operands: Operands): readonly Arg[] {
  const { parameter, index, operation } = part;
  if (part.prefix || (index && (index.text !== "@" || operation))) return [undefined];
  const values = index ? shell.variables.get(parameter) ?? [undefined] : valuesOf(shell, parameter);
  if (!operation) return values;
  return values.map((value) => {
    if (value === undefined || value.length > LONGEST_TRIMMED) return undefined;
    if (operation.type === "Default" && !operation.operator.endsWith("+")) {
      return value || (operation.operator === ":-" ? operands.text(operation.operand) : undefined);
    }
    if (operation.type === "Remove") return trim(value, operation.operator, operands.pattern(operation.operand));
    if (operation.type !== "Replace" || !/^\/+$/.test(operation.operator)) return undefined;
    const [old, fresh] = [operands.pattern(operation.pattern), operands.text(operation.replacement)];
    if (!old || fresh === undefined || /[\\*?[]/.test(old) || fresh.includes("&") || fresh.length > LONGEST_TRIMMED) {
      return undefined;
    }
    return operation.operator === "/" ? value.replace(old, () => fresh) : value.split(old).join(fresh);
  });
}

function trim(value: string, operator: string, pattern: Arg): Arg {
  if (pattern === undefined || pattern.length > LONGEST_TRIMMED) return undefined;
  const matches = matcher(pattern);
  for (let tried = 0; tried <= value.length; tried++) {
    const length = operator.length === 1 ? tried : value.length - tried;
    const cut = operator[0] === "#" ? length : value.length - length;
    const [head, tail] = [value.slice(0, cut), value.slice(cut)];
    if (operator[0] === "#" ? matches(head) : matches(tail)) return operator[0] === "#" ? tail : head;
  }
  return value;
}
