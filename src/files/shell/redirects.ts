import type { Redirection } from "unbash";
import { type At, pathOf } from "./shell.ts";
import { contents, open, plain, type Sink } from "./streams.ts";
import { expandQuoted, expandText, expandWord, spelled } from "./words.ts";

/** Applies redirections to the shell, in order, and tells whether all of them work. */
export function redirect(redirections: readonly Redirection[], at: At): boolean {
  return redirections.every((redirection) => applyOne(redirection, at));
}

function applyOne(redirection: Redirection, at: At): boolean {
  const { shell } = at;
  const { descriptor, operator } = redirection;
  const number = !descriptor ? (operator[0] === "<" ? 0 : 1) : "value" in descriptor ? descriptor.value : -1;
  const readFrom = (data: typeof shell.input): true => {
    if (number === 0) shell.input = data;
    return true;
  };
  const writeTo = (sink: Sink | undefined, ...numbers: number[]): true => {
    for (const each of numbers) shell.outputs = { ...shell.outputs, [each]: sink };
    return true;
  };

  if (redirection.type === "HereDoc") {
    const { text, parts } = redirection.body;
    const body = parts ? expandQuoted(parts, at) : text;
    return readFrom(spelled(operator === "<<-" ? body?.replace(/^\t+/gm, "") : body, at));
  }
  const { target } = redirection;
  if (!target) return false;
  if (operator === "<<<") return readFrom(spelled(expandText(target, at)?.concat("\n"), at));

  const words = expandWord(target, at);
  const [word] = words;
  if (words.length !== 1) return false;
  if (operator === "<&" || operator === "<>") return readFrom(plain());
  const path = pathOf(shell, word);
  const kind = path && shell.disk.kind(path);
  if (operator === "<") return kind !== "missing" && readFrom(contents(at, word));
  if (operator === ">&" && /^(\d+-?|-)$/.test(word ?? "-")) return writeTo(shell.outputs[parseInt(word!)], number);

  const append = operator.endsWith(">>");
  const guarded = !append && operator !== ">|" && shell.options.includes("noclobber");
  if (guarded && kind === "file" && !path!.startsWith("/dev/")) return false;
  const sink = open(at, word, append);
  return sink !== undefined && writeTo(sink, ...(operator.includes("&") ? [1, 2] : [number]));
}
