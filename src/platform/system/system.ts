/** What the system says of a running process. */
export interface ProcessInfo {
  pid: number;
  parent: number;
  group: number;
  /** The pid of its session's leader, where the system tells. */
  session: number | undefined;
  /** What tells its controlling terminal from any other, if it has one. */
  terminal: string | undefined;
  /** The process group in the foreground of its terminal. */
  foreground: number | undefined;
  /** A signal or a debugger has suspended it. */
  stopped?: boolean;
  /** The start of its program's file name, with no directory. */
  command: string;
  started: string;
}

/** How this process was started, as far as signals go. */
export interface InheritedSignals {
  /** Whether it was to ignore the signal of this number. */
  ignores(signal: number): boolean;
  /** It is in the process group of its session's leader. */
  inLeadersGroup: boolean;
}

/**
 * All that differs between operating systems. Unless it says otherwise, a method throws if the system cannot be
 * asked. No answer about a process comes from a subprocess or from memory, so each is true of the present and may be
 * asked for under the writers' lock.
 */
export interface System {
  /** The facts of a process, or undefined if it has ended. A zombie has ended. */
  processInfo(pid: number): ProcessInfo | undefined;
  /** Every process that can be seen. */
  allProcesses(): ProcessInfo[];
  /** The processes of one process group. A sandbox may tell this and still refuse to list them all. */
  processesOfGroup(group: number): ProcessInfo[];
  /** A process's program and arguments. */
  commandLine(pid: number): string[];
  /** The variables that a process began with, each ended by a NUL, as far as the system shows them. */
  environment(pid: number): string;
  /** Whether a process is seen to take keys from a terminal. */
  readsTerminal(pid: number): boolean;
  /** How this process stands to signals, if the system tells. */
  inheritedSignals(): InheritedSignals | undefined;
  /** The pids that hold an exclusive lock on one of the files; none if the system does not tell. */
  lockHolders(paths: string[]): number[];
  /** The boot and the pid namespace in which this process's pids have a meaning, if that can be known. */
  pidNamespace(): string | undefined;
  /** Whether a pid and its real directory, as a process gives them for itself, mean the same here, as all its paths do. */
  sharesView(pid: number, directory: string): boolean;
  /** A key that is cheap to find, and that no other machine has at the same time. Undefined if there is none. */
  quickKey(): string | undefined;
  /** Keys that outlast a reboot. Each is enough to know the machine by. */
  lastingKeys(): string[];
  /** `pidNamespace` differs for each boot of each machine. */
  readonly namesBoot: boolean;
  /** `environment` hides nothing of this user's processes. */
  readonly showsAllVariables: boolean;
  /** Ctrl-Z can be put off until a commit has ended. */
  readonly defersSuspension: boolean;
  /** A file's watcher may hear of a write only when the writer closes the file. */
  readonly reportsWritesAtClose: boolean;
  /** Its disks take names that differ in letter case or Unicode form for the same file. */
  readonly foldsFileNames: boolean;
}
