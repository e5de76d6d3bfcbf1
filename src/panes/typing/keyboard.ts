// Proof, from the process table, that what is typed into a pane reaches the target program.
//
// | On record                   | The target program is                         | If there is none       |
// | --------------------------- | --------------------------------------------- | ---------------------- |
// | A process that runs         | that process                                  | as in the rows below   |
// | Else the kind of a harness  | a process of that name in the foreground      | an obstacle            |
// | Else any other kind         | a process of that name in the foreground      | the screen must decide |
// | Else nothing                | the program of any harness, in the foreground | the screen must decide |
//
// The screen decides in checks.ts, where an input box or a menu must show. It never gets to if the recorded process has
// exited or the pane holds a suspended one: each of those is an obstacle too.
//
// A program that is found must run, have the foreground of each terminal between it and the pane, and not have handed
// its terminal to a child, such as an editor.
import type { Harness } from "../../harnesses/harness.ts";
import { findHarness, HARNESSES } from "../../harnesses/harnesses.ts";
import type { ProcessInfo, ProcessTable } from "../../platform/process/processes.ts";
import { lastPathPart, oneLine } from "../../platform/text.ts";
import { isShell } from "../shell.ts";

/** What is on record of the target program. */
export interface TargetProgram {
  kind?: string;
  /** Its process, if that is proved to be alive. */
  pid?: number;
  /** It had a process, which has exited. */
  exited?: boolean;
}

/** Who reads a pane's keyboard. */
export interface Keyboard {
  /** The harness of the kind on record; with no kind, that of the coding agent in the foreground. */
  harness?: Harness;
  /** The target program was found among the processes. */
  found: boolean;
  /** Why a key would not reach the target program. */
  obstacle?: string;
}

// These programs pass what is typed to a shell somewhere else, or take letters for commands.
const TAKES_COMMANDS =
  /^(ssh|mosh(-client)?|su|sudo|doas|docker|podman|kubectl|tmux.*|screen|n?vim?(\..*)?|nano|emacs|ed|less|more|most|pager|fzf|man|git|psql|mysql|sqlite3)$/;
const INTERPRETER = /^(node|bun|deno|python)[\d.]*$/;

/** Judges the pane whose first process is `panePid`. */
export function judgeKeyboard(table: ProcessTable, panePid: number | undefined, target: TargetProgram): Keyboard {
  const pane = table.processes.find(({ pid }) => pid === panePid);
  const known = findHarness(target.kind ?? "");
  if (!pane) return { harness: known, found: false, obstacle: "the processes of its pane cannot be seen from here" };
  const inPane = descendants(table, pane);
  const inFront = [pane, ...inPane].filter((each) => !obstacleBetween(table, each, pane));
  const named = (kind: string): ProcessInfo | undefined => inFront.find((each) => runsAs(table, each, kind));
  const harness = known ?? (target.kind ? undefined : harnessAmong(table, inFront));
  const kind = harness?.kind ?? target.kind;
  const program = table.processes.find(({ pid }) => pid === target.pid) ?? (kind ? named(kind) : undefined);
  const front = `its pane runs ${nameOf(inFront.findLast(({ pid }) => table.readsTerminal(pid)) ?? inFront.at(-1))}`;
  if (!program) {
    if (inPane.some(({ stopped }) => stopped)) {
      return { harness, found: false, obstacle: `it is suspended, and ${front}` };
    }
    const obstacle = target.exited ? `it has exited, and ${front}` : known && `${front}, which is not ${known.kind}`;
    return { harness, found: false, obstacle };
  }
  // The process on record may be a launcher, which runs on while the agent under it is stopped.
  const halted = descendants(table, program).some((each) =>
    each.stopped && each.group === program.group && kind && runsAs(table, each, kind)
  );
  const between = obstacleBetween(table, program, pane) ?? (halted ? "it is suspended" : undefined);
  if (between) return { harness, found: true, obstacle: inFront.length > 0 ? `${between}, and ${front}` : between };
  // A launcher shares the terminal with the program that it starts, and so does an agent with its editor.
  // A command that an agent runs on a terminal of its own gets no key unless the agent's screen shows so.
  const child = descendants(table, program).findLast((each) =>
    inFront.includes(each) && table.readsTerminal(each.pid) &&
    (harness
      ? each.terminal === program.terminal && !runsAs(table, each, harness.kind)
      : TAKES_COMMANDS.test(each.command))
  );
  return { harness, found: true, obstacle: child && `it has handed its terminal to ${nameOf(child)}` };
}

/** The process of a coding agent of some kind that has the foreground of the pane whose first process is `panePid`. */
export function agentInFront(table: ProcessTable, panePid: number | undefined, kind: string): ProcessInfo | undefined {
  const pane = table.processes.find(({ pid }) => pid === panePid);
  return pane && [pane, ...descendants(table, pane)]
    .find((each) => !obstacleBetween(table, each, pane) && runsAs(table, each, kind));
}

/** Like {@link agentInFront}, and finds one that is suspended in the pane too. */
export function agentInPaneOf(table: ProcessTable, panePid: number | undefined, kind: string): ProcessInfo | undefined {
  const pane = table.processes.find(({ pid }) => pid === panePid);
  return agentInFront(table, panePid, kind) ??
    (pane && descendants(table, pane).find((each) => each.stopped && runsAs(table, each, kind)));
}

/** Whether a process is the pane's first, `panePid`, or descends from it. */
export function runsInPane(table: ProcessTable, panePid: number | undefined, pid: number): boolean {
  const pane = table.processes.find((each) => each.pid === panePid);
  return pane !== undefined && [pane, ...descendants(table, pane)].some((each) => each.pid === pid);
}

/** The coding agent that has the foreground of the pane whose first process is `panePid`, or is suspended in it. */
export function harnessInPane(table: ProcessTable, panePid: number | undefined): Harness | undefined {
  const pane = table.processes.find(({ pid }) => pid === panePid);
  if (!pane) return undefined;
  const inPane = [pane, ...descendants(table, pane)];
  return harnessAmong(table, inPane.filter((each) => !obstacleBetween(table, each, pane))) ??
    harnessAmong(table, inPane.filter(({ stopped }) => stopped));
}

/** Whether a program passes what is typed to a shell elsewhere, or takes letters for commands. */
export function takesCommands(command: string): boolean {
  return TAKES_COMMANDS.test(command);
}

/** Why a key in the pane would not reach `program`. A relay such as `script` gives its child a terminal of its own. */
function obstacleBetween({ processes }: ProcessTable, program: ProcessInfo, pane: ProcessInfo): string | undefined {
  let terminal: string | undefined;
  for (let each: ProcessInfo | undefined = program; each?.terminal; each = parentOf(processes, each)) {
    if (each.terminal === terminal) continue;
    terminal = each.terminal;
    const who = each === program ? "it" : `the ${nameOf(each)} around it`;
    if (each.stopped) return `${who} is suspended`;
    if (each.group !== each.foreground) return `${who} is in the background`;
    if (terminal === pane.terminal) return undefined;
  }
  return "it does not run on its pane's terminal";
}

function parentOf(processes: ProcessInfo[], { pid, parent }: ProcessInfo): ProcessInfo | undefined {
  return processes.find((each) => each.pid === parent && each.pid !== pid);
}

/** Parents come first. */
function descendants({ processes }: ProcessTable, root: ProcessInfo): ProcessInfo[] {
  const tree = new Set([root]);
  for (const member of tree) for (const each of processes) if (each.parent === member.pid) tree.add(each);
  return [...tree].slice(1);
}

/** With no kind to go by, a part of a name is too little: `claude_bot.py` is no Claude Code. */
function harnessAmong(table: ProcessTable, processes: ProcessInfo[]): Harness | undefined {
  const words = processes.flatMap((each) => {
    const { files, packages } = namesOf(table, each);
    return [...files.map((name) => name.replace(/^\.|\.(exe|[cm]?js)$/g, "")), ...packages.flatMap(wordsOf)];
  });
  return HARNESSES.find(({ kind }) => words.includes(kind));
}

function runsAs(table: ProcessTable, process: ProcessInfo, kind: string): boolean {
  const { files, packages } = namesOf(table, process);
  return [...files, ...packages].flatMap(wordsOf).includes(kind);
}

/** The names of its program, and of the script that its interpreter runs; never of a file that it was given. */
function namesOf(table: ProcessTable, { pid, command }: ProcessInfo): { files: string[]; packages: string[] } {
  if (isShell(command)) return { files: [], packages: [] };
  const [program = "", ...rest] = table.argumentsOf(pid);
  const script = INTERPRETER.test(lastPathPart(program)) ? rest.find((word) => !word.startsWith("-")) ?? "" : "";
  // An npm package's script may have any name, inside a folder that has the package's.
  return { files: [command, program, script].map(lastPathPart), packages: script.split("node_modules/").slice(1) };
}

function wordsOf(name: string): string[] {
  return name.match(/[a-z0-9]+/g) ?? [];
}

function nameOf(process: ProcessInfo | undefined): string {
  return oneLine(lastPathPart(process?.command ?? "")) || "something else";
}
