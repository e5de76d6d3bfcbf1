import { PATH_PREFIX } from "../../leases/paths/name.ts";
import { sortArguments } from "../arguments.ts";
import type { Cli } from "../cli.ts";
import type { Command, Group } from "../definition.ts";
import { findRoute, takeSocketFlag } from "../route.ts";
import type { Candidate } from "./shell.ts";
import type { Source } from "./values.ts";

/** Whole words to offer, or leave it to the shell to offer files after the word's first characters. */
export type Proposal = Candidate[] | { filesAfter: string };

/** Looks up the values of a source. */
export type Lookup = (source: Source) => Promise<Candidate[]>;

// Stands for the word under the cursor, to see where the real parser puts it. No argument can hold it.
const CURSOR = "\0";
const HELP: Candidate = { value: "--help", note: "Show help" };
const ROOT_FLAGS: Candidate[] = [
  { value: "--socket", note: "The daemon's socket" },
  { value: "--version", note: "Show the version" },
];

/** What can stand in place of `partial` after the arguments `words`. */
export async function propose(cli: Cli, words: string[], partial: string, lookup: Lookup): Promise<Proposal> {
  if (words.length === 0 && partial.startsWith("--socket=")) return { filesAfter: "--socket=" };
  const line = takeSocketFlag(cli, [...words, CURSOR]);
  if (line.length === 0) return { filesAfter: "" };
  const forHelp = line[0] === "help";
  const { target, path, rest } = findRoute(cli.program, line.slice(forHelp ? 1 : 0, -1));
  if (typeof target !== "function") {
    if (rest.length > 0) return [];
    if (partial.startsWith("-")) return startingWith(partial, [...(words.length === 0 ? ROOT_FLAGS : []), HELP]);
    return await commandsIn(target, partial);
  }
  if (forHelp) return [];
  const values: Lookup = async (source) => {
    if (source !== "thread") return await lookup(source);
    const open = path.at(-1) === "reopen" ? [] : await lookup(source);
    // Closed threads pile up, so they are offered only when nothing else fits.
    const typed = partial.replace(/^-[^=]*=/, "");
    return startingWith(typed, open).length > 0 ? open : await lookup("closed thread");
  };
  return await argumentsOf((await target()).default, rest, partial, values);
}

function commandsIn({ routes, aliases = {} }: Group, partial: string): Promise<Candidate[]> {
  const fitting = (names: object): string[] => Object.keys(names).filter((name) => name.startsWith(partial));
  const names = fitting(routes).length > 0 ? fitting(routes) : fitting(aliases);
  return Promise.all(names.map(async (value) => {
    const route = routes[aliases[value] ?? value]!;
    return { value, note: (typeof route === "function" ? (await route()).default : route).brief };
  }));
}

async function argumentsOf(command: Command, before: string[], partial: string, lookup: Lookup): Promise<Proposal> {
  const escaped = before.includes("--");
  const assigned = (!escaped && /^--?[a-z][\w-]*=/i.exec(partial)?.[0]) || "";
  const { flags, words, program } = sortArguments([...before, assigned + CURSOR], command);
  if (program.length > 0) return { filesAfter: "" };

  const [name] = [...flags].find(([, value]) => value === CURSOR) ?? [];
  if (name !== undefined) {
    const { complete, isList } = command.flags[name]!;
    if (complete === "path") return { filesAfter: assigned };
    const typed = partial.slice(assigned.length);
    const listed = isList ? typed.split(",").slice(0, -1) : [];
    const lead = assigned + listed.map((item) => `${item},`).join("");
    return startingWith(partial.slice(lead.length), complete ? await lookup(complete) : [])
      .filter(({ value }) => !listed.includes(value))
      .map(({ value, note }) => ({ value: lead + value, note }));
  }

  const given = words.slice(0, -1);
  const isFull = given.length >= (command.words ? command.words.max ?? Infinity : 0);
  if (!escaped && (partial.startsWith("-") || (isFull && partial === ""))) {
    const unused = Object.entries(command.flags)
      .filter(([name]) => !flags.has(name))
      .map(([name, { brief }]) => ({ value: `--${name}`, note: brief }));
    return startingWith(partial, [...unused, HELP]);
  }
  // Of words with several names, such as `SEQ TEXT`, only the first has known values.
  if (isFull || (given.length > 0 && command.words?.name.includes(" "))) return [];
  if (command.words?.complete === "path") return { filesAfter: "" };
  const found = startingWith(partial, command.words?.complete ? await lookup(command.words.complete) : [])
    .filter(({ value }) => !given.includes(value));
  const wantsFile = command.words?.complete === "resource" && partial.startsWith(PATH_PREFIX);
  return wantsFile && found.length === 0 ? { filesAfter: PATH_PREFIX } : found;
}

function startingWith(partial: string, candidates: Candidate[]): Candidate[] {
  return candidates.filter(({ value }) => value.startsWith(partial));
}
