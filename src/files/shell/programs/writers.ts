import { nameOf } from "../disk.ts";
import { type Arg, pathOf, type Status } from "../shell.ts";
import { contents, plain, print, write } from "../streams.ts";
import { readOptions } from "./options.ts";
import { runUnknown } from "./others.ts";
import type { Call } from "./program.ts";
import { allOf } from "./remove.ts";

const CURL_VALUES = "o H X d u A e b c D F T w m x K C r E output output-dir header request data data-raw " +
  "data-binary data-urlencode json user user-agent max-time connect-timeout retry write-out url";
const WGET_VALUES = "O o a P t T U i output-document header";

/** `truncate`. Only a size of 0 keeps nothing. */
export function truncate(call: Call): Status {
  const options = readOptions(call.args, "s r size reference");
  if (!options.has("s", "size", "r", "reference")) return false;
  const keeps = !/^<?0+[a-z]*$/i.test(options.value("s", "size") ?? "");
  return allOf(options.operands.map((word) => {
    return (options.has("c", "no-create") && isMissing(call, word)) || write(call, word, plain(), keeps);
  }));
}

/** `dd`. */
export function dd(call: Call): Status {
  if (call.args.includes(undefined)) return runUnknown(call);
  const operand = (name: string): Arg =>
    call.args.findLast((arg) => arg!.startsWith(`${name}=`))?.slice(name.length + 1);
  const [source = "-", target, conversions = ""] = [operand("if"), operand("of"), operand("conv")];
  if (source !== "-" && isMissing(call, source)) return false;
  const data = { ...contents(call, source), text: undefined };
  if (target === undefined) return void print(call, data);
  if (conversions.includes("excl") && !isMissing(call, target)) return false;
  const keeps = conversions.includes("notrunc") || (operand("seek") ?? "0") !== "0";
  return write(call, target, source === target ? plain() : data, keeps);
}

/** `curl` and `wget`, which are taken to reach their server. */
export function download(call: Call): Status {
  const isCurl = call.name === "curl";
  const options = readOptions(call.args, isCurl ? CURL_VALUES : WGET_VALUES);
  const output = isCurl ? ["o", "output"] : ["O", "output-document"];
  const unclear = isCurl
    ? options.has("J", "K", "c", "D", "C", "output-dir", "remote-name-all", "no-clobber", "cookie-jar", "dump-header")
    : !options.has(...output) || options.has("n", "no-clobber", "c", "continue", "o", "a", "spider");
  if (unclear) return runUnknown(call);
  if (isCurl && options.has("O", "remote-name")) {
    const url = options.operands[0];
    write(call, url && nameOf(url.split(/[?#]/)[0]!), plain());
  } else if (options.has(...output) && options.value(...output) !== "-") write(call, options.value(...output), plain());
  else print(call, plain());
  return undefined;
}

function isMissing({ shell }: Call, word: Arg): boolean {
  const path = pathOf(shell, word);
  return path !== undefined && shell.disk.kind(path) === "missing";
}
