import type { Harness, InputRules } from "./harness.ts";
import { HARNESSES } from "./harnesses.ts";

const USUAL: InputRules = {
  // A final word such as `@name` opens a list of completions, and a final backslash makes Enter a line break.
  takesEnter: /(^[@$]|\s[@$#:/])\S*$|\\$/,
  // Such as "[Pasted text #1 +40 lines]".
  pasteNote: /\[Pasted[^\]]*\]/i,
  exitWords: ["exit", "quit", ":q"],
  commandPauseMs: 0,
  spareEnterActs: false,
};

/** The rules of a coding agent's input box. A program that is not identified gets the longest pause that any needs. */
export function inputRulesOf(harness: Harness | undefined): InputRules {
  if (harness) return { ...USUAL, ...harness.input };
  return { ...USUAL, commandPauseMs: Math.max(...HARNESSES.map((each) => inputRulesOf(each).commandPauseMs)) };
}

/** Whether a coding agent takes a text for a command of its own, which may close its input box or end it. */
export function isCommand(text: string, harness: Harness | undefined): boolean {
  return /^\/[\w:-]+(\s|$)/.test(text.trim()) || inputRulesOf(harness).exitWords.includes(text.trim());
}
