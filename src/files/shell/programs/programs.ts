import { type Arg, type At, type Outcome, outcomeOf, type Status } from "../shell.ts";
import { plain, print } from "../streams.ts";
import * as builtins from "./builtins.ts";
import { transfer } from "./copy.ts";
import { git, runUnknown } from "./others.ts";
import type { Call, Program } from "./program.ts";
import { remove } from "./remove.ts";
import { echo, mkdir, mktemp, printf, printPath, touch } from "./small.ts";
import { inputOf, sed, tee, view, VIEWERS } from "./text.ts";
import { command, innerShell, muxbus, wrapper, WRAPPERS } from "./wrappers.ts";

const SYSTEM_DIRECTORY = /^(\/usr(\/local)?|\/opt\/homebrew)?\/s?bin\/|^\/.*\/(?=(muxbus|git)$)/;

/** They change no file, and what they print may derive from the files that they name. */
const FILTERS = "grep egrep fgrep rg ag jq tr paste join comm column rev fmt base64 envsubst";

/** They change no file's text. */
const HARMLESS = "ls wc diff cmp stat file du df sleep date which type whereis whoami id uname hostname printenv ps " +
  "pgrep kill wait jobs disown seq expr realpath readlink md5sum sha1sum sha256sum shasum cksum od hexdump strings " +
  "nproc free uptime lsof ss netstat tty tput clear hash alias unalias umask ulimit trap dirs chmod chown chgrp " +
  "rmdir sync ping dig man help history getconf locale";

/** Follows the builtin or program that `words` start with. */
export function runProgram(words: readonly Arg[], at: At): Outcome {
  const name = words[0]?.replace(SYSTEM_DIRECTORY, "") ?? "";
  const call: Call = { shell: at.shell, scope: at.scope, name, args: words.slice(1), start: runProgram };
  at.scope.budget.spend(1 + words.length / 10);
  const program = programNamed(name);
  const result = (program !== git && asksForHelp(call, program) ? harmless : program)(call);
  return typeof result === "object" ? result : outcomeOf(at.shell, result);
}

function programNamed(name: string): Program {
  const table: [names: string, program: Program][] = [
    ["git", git],
    ["cd pushd popd", builtins.changeDirectory],
    ["true :", () => true],
    ["false", () => false],
    ["test [", builtins.test],
    ["exit return break continue", builtins.jump],
    ["set", builtins.set],
    ["shopt", builtins.shopt],
    ["shift", builtins.shift],
    ["export local declare typeset readonly", builtins.declare],
    ["unset", builtins.unset],
    ["read mapfile readarray getopts", builtins.read],
    ["eval", builtins.evaluate],
    ["source .", builtins.source],
    ["command builtin", command],
    ["sh bash zsh dash ksh", innerShell],
    ["muxbus", muxbus],
    [Object.keys(WRAPPERS).join(" "), wrapper],
    [Object.keys(VIEWERS).join(" "), view],
    ["sed gsed", sed],
    ["tee sponge", tee],
    ["rm unlink shred", remove],
    ["mv cp ln install", transfer],
    ["echo", echo],
    ["printf", printf],
    ["pwd basename dirname", printPath],
    ["mktemp", mktemp],
    ["mkdir", mkdir],
    ["touch", touch],
    [FILTERS, filter],
    [HARMLESS, harmless],
  ];
  return table.find(([names]) => names.split(" ").includes(name))?.[1] ?? runUnknown;
}

/** For a program that runs others or is not known, `--help` counts only as the first argument. */
function asksForHelp({ args }: Call, program: Program): boolean {
  const anywhere = [view, sed, tee, remove, transfer, mkdir, touch].includes(program as typeof view);
  const own = args.slice(0, !anywhere ? 1 : args.includes("--") ? args.indexOf("--") : undefined);
  return own.includes("--help") || own.includes("--version");
}

function filter(call: Call): Status {
  const files = call.args.filter((arg) => !arg?.startsWith("-"));
  print(call, { shows: [], from: inputOf(call, [...files, "-"]).from });
  return undefined;
}

function harmless(call: Call): Status {
  print(call, plain());
  return undefined;
}
