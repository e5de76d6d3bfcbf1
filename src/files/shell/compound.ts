import type { ArithmeticFor, Case, CompoundList, For, If, Select, While } from "unbash";
import { matcher } from "./glob.ts";
import { after, anyOf, assign, type At, fork, join, type Outcome, outcomeOf, type Shell, split } from "./shell.ts";
import { expandPattern, expandText, expandWord } from "./words.ts";

const MOST_ROUNDS = 100;

/** Follows each branch of an `if` that can be reached. */
export function runIf(node: If, { shell, scope }: At): Outcome {
  const ends: Outcome[] = [];
  let rest: Shell | undefined = shell;
  for (const { clause, then } of [node, ...node.elif]) {
    if (!rest) break;
    const { ok, failed } = split(scope.run(clause, rest, { ...scope, tested: true }));
    if (ok) ends.push(scope.run(then, ok, scope));
    rest = failed;
  }
  return anyOf([...ends, rest && node.else ? scope.run(node.else, rest, scope) : { ok: rest }]);
}

/** Follows each item of a `case` that can match. */
export function runCase(node: Case, at: At): Outcome {
  const { shell, scope } = at;
  const subject = expandText(node.word, at);
  const ends: Outcome[] = [];
  let falling: Shell | undefined;
  let matched = false;
  for (const { pattern, body, terminator } of node.items) {
    const answers: (boolean | undefined)[] = matched ? [] : pattern.map((word) => {
      const text = expandPattern(word, at);
      return text === "*" || (text === undefined || subject === undefined ? undefined : matcher(text)(subject));
    });
    const start = join(falling, answers.some((answer) => answer !== false) ? fork(shell) : undefined);
    const outcome: Outcome = start ? scope.run(body, start, scope) : {};
    falling = terminator === ";&" ? after(outcome) : undefined;
    if (!falling) ends.push(outcome);
    matched ||= answers.includes(true) && terminator !== ";;&";
  }
  return anyOf([...ends, { ok: falling }, { ok: matched ? undefined : shell }]);
}

/** Follows a `for` once for each word. An unknown word stands for any number of rounds. */
export function runFor(node: For | Select | ArithmeticFor, at: At): Outcome {
  const listed = node.type === "For" && (node.wordlist?.flatMap((word) => expandWord(word, at)) ??
    at.shell.parameters?.slice(1));
  const ends: Outcome[] = [];
  let shell: Shell | undefined = at.shell;
  for (const word of listed && listed.length <= MOST_ROUNDS ? listed : [undefined]) {
    if (!shell) break;
    const skipped: Shell | undefined = word === undefined ? fork(shell) : undefined;
    if (node.type !== "ArithmeticFor") assign(shell, node.name.value, word);
    else shell.variables = new Map([...shell.variables].filter(([, [value]]) => !/^\d+$/.test(value ?? "")));
    shell = join(runRound(node.body, { ...at, shell }, ends), skipped);
  }
  return anyOf([...ends, shell ? outcomeOf(shell, undefined) : {}]);
}

/** Follows a `while` or `until` as long as it reads known lines, and otherwise for one round. */
export function runWhile(node: While, { shell: start, scope }: At): Outcome {
  const ends: Outcome[] = [];
  let shell: Shell | undefined = start;
  for (let round = 0; shell; round++) {
    const unread = shell.input.text;
    const { ok, failed } = split(scope.run(node.clause, shell, { ...scope, tested: true }));
    const [goes, stops] = node.kind === "while" ? [ok, failed] : [failed, ok];
    const reads = goes?.input.text !== unread;
    ends.push({ ok: stops });
    shell = goes && runRound(node.body, { shell: goes, scope }, ends);
    if (!reads || round === MOST_ROUNDS) break;
  }
  return anyOf([...ends, shell ? outcomeOf(shell, undefined) : {}]);
}

/** Gives the shell with which the next round starts, and adds to `breaks`. */
function runRound(body: CompoundList, { shell, scope }: At, breaks: Outcome[]): Shell | undefined {
  const continues: Outcome[] = [];
  const ended = scope.run(body, shell, { ...scope, jumps: { ...scope.jumps, break: breaks, continue: continues } });
  return after(anyOf([ended, ...continues]));
}
