import type { Status } from "../shell.ts";
import { print, write } from "../streams.ts";
import { readOptions } from "./options.ts";
import { runUnknown } from "./others.ts";
import type { Call } from "./program.ts";
import { editInPlace, inputOf } from "./text.ts";

/** `awk`. It shows a file if its program prints whole lines, and is unknown if that may write or run anything. */
export function awk(call: Call): Status {
  const options = readOptions(call.args, "F v f i", true);
  const [program, ...rest] = options.has("f") ? [undefined, ...options.operands] : options.operands;
  const files = rest.filter((word) => !/^\w+=/.test(word ?? ""));
  if (options.value("i") === "inplace") return editInPlace(call, files);
  if (program === undefined || program.length > 2_000) return runUnknown(call);
  const code = program.replace(/"(\\.|[^"\\])*"/g, '""');
  if (/\bsystem\b|\bprintf?\b[^;}\n]*[>|]|\|\s*getline/.test(code)) return runUnknown(call);
  const { shows, from } = inputOf(call, files);
  const whole = /\bprint\s*([;}\n]|$)|\bprintf?\b[^;}\n]*\$0|[^}\s]\s*$/.test(code);
  print(call, { shows: whole ? shows : [], from });
  return undefined;
}

/** `perl` and `ruby`, of which only `-i` with `-p` or `-n` is known. */
export function perl(call: Call): Status {
  const options = readOptions(call.args, `e I i? M? m? F? C? x? ${call.name === "perl" ? "E" : "r"}`, true);
  if (!options.has("i") || !options.has("p", "n")) return runUnknown(call);
  return editInPlace(call, options.operands.slice(options.has("e", "E") ? 0 : 1), options.value("i"));
}

/** `sort`, which reads all its input before it opens the file of `-o`. */
export function sort(call: Call): Status {
  const options = readOptions(call.args, "o k t S T output key field-separator");
  const data = { ...inputOf(call, options.operands), text: undefined };
  if (options.has("o", "output")) return write(call, options.value("o", "output"), data) && undefined;
  if (!options.has("c", "C", "check")) print(call, data);
  return undefined;
}

/** `uniq`, whose second operand is its output. */
export function uniq(call: Call): Status {
  const { operands } = readOptions(call.args, "f s w");
  const data = { ...inputOf(call, operands.slice(0, 1)), text: undefined };
  if (operands.length < 2 || operands[1] === "-") print(call, data);
  else write(call, operands[1], data);
  return undefined;
}

/** `tr`. */
export function translate(call: Call): Status {
  print(call, { ...call.shell.input, text: undefined });
  return undefined;
}

/** `jq` and `yq`. Only the filter `.` shows a file. */
export function query(call: Call): Status {
  const options = readOptions(call.args, "indent o p");
  const operands = options.operands.slice(/^(e|eval)$/.test(options.operands[0] ?? "") ? 1 : 0);
  if (call.name === "yq" && options.has("i", "inplace", "in-place")) return editInPlace(call, operands.slice(-1));
  const { shows, from } = inputOf(call, operands.slice(1));
  print(call, { shows: operands[0] === "." ? shows : [], from: [...from, ...call.shell.input.from] });
  return undefined;
}
