import { type Arg, type At, type Outcome, outcomeOf, pathOf, type Status } from "../shell.ts";
import { plain, print } from "../streams.ts";
import { applyPatch } from "./apply_patch.ts";
import * as builtins from "./builtins.ts";
import { transfer } from "./copy.ts";
import { awk, perl, query, sort, translate, uniq } from "./filters.ts";
import { find } from "./find.ts";
import { readOptions } from "./options.ts";
import { rsync } from "./rsync.ts";
import { dd, download, truncate } from "./writers.ts";
import { git, runUnknown } from "./others.ts";
import type { Call, Program } from "./program.ts";
import { remove, rmdir } from "./remove.ts";
import { echo, ls, mkdir, mktemp, printf, printPath, touch, yes } from "./small.ts";
import { sed, sponge, tee, view, VIEWERS } from "./text.ts";
import { command, innerShell, muxbus, wrapper, WRAPPERS, xargs } from "./wrappers.ts";

const SYSTEM_DIRECTORY = /^(\/usr(\/local)?|\/opt\/homebrew)?\/s?bin\/|^\/.*\/(?=(muxbus|git)$)/;

/** They change no file, and what they print may derive from the files that they name. */
const FILTERS = "grep egrep fgrep rg ag paste join comm column rev fmt base64 envsubst";

/** They change no file's text. */
const HARMLESS = "wc diff cmp stat file du df sleep date which type whereis whoami id uname hostname printenv ps " +
  "pgrep kill wait jobs disown seq expr realpath readlink md5sum sha1sum sha256sum shasum cksum od hexdump strings " +
  "nproc free uptime lsof ss netstat tty tput clear hash alias unalias umask ulimit dirs chmod chown chgrp " +
  "sync ping dig man help history getconf locale";

let programs: Map<string, Program> | undefined;

/** Follows the builtin or program that `words` start with. */
export function runProgram(words: readonly Arg[], at: At): Outcome {
  const name = words[0]?.replace(SYSTEM_DIRECTORY, "") ?? "";
  const call: Call = { shell: at.shell, scope: at.scope, name, args: words.slice(1), start: runProgram };
  at.scope.budget.spend(1 + words.length / 10);
  const { runs, background, leased = [] } = at.scope;
  runs?.push({ words, cwd: at.shell.cwd, background, leased });
  const program = (programs ??= programTable()).get(name) ?? runUnknown;
  const result = (program !== git && asksForHelp(call, program) ? harmless : program)(call);
  return typeof result === "object" ? result : outcomeOf(at.shell, result);
}

function programTable(): Map<string, Program> {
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
    ["tee", tee],
    ["sponge", sponge],
    ["rmdir", rmdir],
    ["apply_patch", applyPatch],
    ["fd fdfind tree xxd", lister],
    ["rm unlink shred", remove],
    ["mv cp ln install", transfer],
    ["awk gawk mawk nawk", awk],
    ["perl ruby", perl],
    ["sort", sort],
    ["uniq", uniq],
    ["tr", translate],
    ["jq yq", query],
    ["truncate", truncate],
    ["dd", dd],
    ["curl wget", download],
    ["rsync", rsync],
    ["find", find],
    ["xargs", xargs],
    ["trap", builtins.trap],
    ["ls", ls],
    ["yes", yes],
    ["echo", echo],
    ["printf", printf],
    ["pwd basename dirname", printPath],
    ["mktemp", mktemp],
    ["mkdir", mkdir],
    ["touch", touch],
    [FILTERS, filter],
    [HARMLESS, harmless],
  ];
  return new Map(table.flatMap(([names, program]) => names.split(" ").map((name) => [name, program])));
}

/** For a program that runs others or is not known, `--help` counts only as the first argument. */
function asksForHelp({ args }: Call, program: Program): boolean {
  const anywhere = [view, sed, tee, remove, transfer, mkdir, touch, truncate, dd, sort, download, rsync].includes(
    program as typeof view,
  );
  const own = args.slice(0, !anywhere ? 1 : args.includes("--") ? args.indexOf("--") : undefined);
  return own.includes("--help") || own.includes("--version");
}

function filter(call: Call): Status {
  const { shell, args } = call;
  const paths = args.flatMap((arg) => pathOf(shell, arg) ?? []);
  for (const path of paths) call.scope.reading?.add(path);
  print(call, { shows: [], from: [...shell.input.from, ...paths.flatMap((path) => shell.disk.sources(path))] });
  return undefined;
}

/** These only print, unless told to run a command or to write a file. */
function lister(call: Call): Status {
  const options = readOptions(call.args, "l s c g");
  const acts = options.has("x", "X", "exec", "exec-batch", "o") || (call.name === "xxd" && options.operands.length > 1);
  return acts ? runUnknown(call) : harmless(call);
}

function harmless(call: Call): Status {
  print(call, plain());
  return undefined;
}
