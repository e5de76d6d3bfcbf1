// The rules of the source's layout, which scripts/check_imports.ts enforces. A path stands for all that starts with it.

/** From the top down: a layer imports only from itself and from those after it. */
export const LAYERS: string[] = [
  "main.ts",
  ...[
    "cli",
    "board",
    "mcp",
    "daemon",
    "hook",
    "doctor",
    "setup",
    "archive",
    "ops",
    "client",
    "jobs",
    "files",
    "leases",
    "threads",
    "mentions",
    "agents",
    "panes",
    "harnesses",
    "store",
    "platform",
  ].map((folder) => `src/${folder}/`),
];

/** Something that only some files may do. */
export interface Reserved {
  job: string;
  /** What does it, in code without its comments and literals. */
  pattern: RegExp;
  owners: string[];
}

const OWN = "src/platform/process/own.ts";
const BELOW_THE_VIEWS = LAYERS.slice(LAYERS.indexOf("src/mcp/"));

/** What is reserved, and for whom. */
export const RESERVED: Reserved[] = [
  { job: "touch Deno KV", pattern: /\bDeno\.(openKv|Kv\w*|AtomicOperation)\b/, owners: ["src/store/"] },
  {
    job: "print",
    pattern: /\bconsole\.\w+|\b(Deno|process)\.std(out|err)\b/,
    owners: ["src/cli/", "src/board/", "src/platform/stdio.ts"],
  },
  {
    job: "read standard input",
    pattern: /\b(Deno|process)\.stdin\b/,
    owners: ["src/cli/", "src/board/", "src/platform/stdio.ts"],
  },
  {
    job: "ask the runtime for this process's pid, directory or variables",
    pattern: /\b(Deno|(?<!\.)process)\.(ppid|cwd|chdir|env)\b|\bDeno\.pid\b/,
    owners: [OWN],
  },
  {
    job: "take this process for the caller",
    pattern: /\b(thisProcess|interruption)(?=\()/,
    owners: ["src/cli/", "src/platform/process/"],
  },
  { job: "end the process", pattern: /\bDeno\.exit\b/, owners: ["src/platform/process/exit.ts"] },
  { job: "load code on demand", pattern: /\bimport(?=\s*\()/, owners: ["main.ts", "src/cli/"] },
  { job: "open a transaction", pattern: /\bstore\.read\b|\btransact\b/, owners: BELOW_THE_VIEWS },
  {
    job: "run muxbus again",
    pattern: /\bselfCommand(?=\()/,
    owners: ["src/doctor/", "src/setup/", "src/client/", "src/jobs/", "src/platform/"],
  },
];

/** The files that only some may import. */
export const IMPORTERS: Record<string, string[]> = {
  // They ask for the process's own sake. All other code learns of a pid, a directory or a variable from its `Caller`.
  [OWN]: [
    "main.ts",
    "src/cli/",
    "src/client/address.ts",
    "src/client/daemon_info.ts",
    "src/daemon/log.ts",
    "src/daemon/socket/client.ts",
    "src/store/",
    "src/platform/",
  ],
  // Only `muxbus mcp` may pay for loading the SDK.
  "src/mcp/sdk.ts": ["src/mcp/"],
  "src/mcp/server.ts": ["src/cli/mcp.ts"],
  "src/platform/stdio.ts": ["src/cli/", "src/board/"],
};

/**
 * The folders whose subfolders are adapters, each with its table. Only the table imports an adapter. Nothing outside an
 * adapter compares with its name or spells one of its variables.
 */
export const ADAPTERS: { folder: string; table: string; shared: string[] }[] = [
  { folder: "src/harnesses/", table: "src/harnesses/harnesses.ts", shared: [] },
  { folder: "src/panes/", table: "src/panes/adapters.ts", shared: ["typing"] },
];
