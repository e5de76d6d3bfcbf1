// Every hook call loads the harnesses, so none of them imports a parser or a long text. `muxbus setup` hands those to
// their functions as SetupTools. This file holds only types.

/** What `muxbus setup` must know of a coding agent. */
export interface HarnessSetup {
  /** Its config directory is `below` in `$variable`, else `usual` in the home directory. Other paths start there. */
  directory: { variable: string; below?: string; usual: string };
  /** What its parser takes in a settings file besides plain JSON. */
  jsonExtras: JsonExtra[];
  /** Unrelated programs have its name, so only its config directory shows that it is installed. */
  sharesName?: boolean;
  /** It always runs a hook's command with `/bin/sh`, so the command can do without a second shell. */
  runsHooksInSh?: boolean;
  /** A hook's input that tells of a new prompt, with which `doctor` tries the hooks. */
  samplePrompt: Record<string, unknown>;
  /** Makes it run `muxbus hook`, through command hooks or a plugin. */
  hooks(tools: SetupTools): FileEdit;
  /** Lets it run `tools.allowedCommands` without asking. */
  allowList(tools: SetupTools): FileEdit[];
  /** Lets its sandbox write to the state directory. Absent if setup opens no sandbox. */
  sandbox?(tools: SetupTools): FileEdit;
  /** Registers `muxbus mcp`, and lets its tools run unasked. Absent if it takes no MCP server. */
  mcp?(tools: SetupTools): FileEdit[];
  /** The folder of its skills. */
  skills: string;
  /** What only the user can do after setup. */
  steps: string[];
}

/** Something that is no part of JSON, and that some parsers take. */
export type JsonExtra = "comment" | "trailing comma" | "byte order mark";

/** One thing that setup puts into one file. Both directions are pure, and undefined stands for no file. */
export interface FileEdit {
  /** What it is called in a report. */
  name: string;
  /** Its file, from the agent's config directory. */
  file: string;
  /** The text of the file with no settings in it. Set only if the file is the user's, which then gets a backup. */
  blank?: string;
  /** The file with this edit made. Throws `bad_settings` if the file cannot be understood. */
  add(text: string | undefined): string | undefined;
  /** The file with this edit undone. `original` is the file as it was before setup. */
  remove(text: string, original: string | undefined): string | undefined;
  /** Takes out what only an earlier release put in, unless `original` has it too. */
  retire?(text: string, original: string | undefined): string;
  /** What the user should know or do, given the file with this edit made. */
  advice?(text: string): string[];
  /** It reaches the daemon by itself, and needs no relay script. */
  isPlugin?: boolean;
  /** The shell lines by which the file makes the agent run `muxbus hook`. */
  hookCommands?(text: string): string[];
}

/** What a harness builds its {@link FileEdit}s from. */
export interface SetupTools {
  /** The command prefixes that the agent may run without asking. */
  allowedCommands: readonly string[];
  /** Those of them that are muxbus's own, none of which runs a program of the caller's choice. */
  busCommands: readonly string[];
  /** The prefixes that an earlier setup allowed, and this one does not. */
  retiredCommands: readonly string[];
  /** The sentence by which setup recognises a file that it wrote. */
  mark: string;
  /** The shell line that a command hook must run, for a layout that `commandHooks` does not write. */
  hookCommand: string;
  /** The bus's state directory. */
  stateDir(): string;
  /** The state directories for which setup has been run before. */
  earlierStateDirs: readonly string[];
  /** A plugin, from a file in the harness's `assets` folder. Setup gives it `runHook`: see setup/assets/call_hook.js. */
  plugin(file: string, asset: string): FileEdit;
  /** A whole file of muxbus's. Its content must hold the `mark`. */
  ownFile(name: string, file: string, content: string): FileEdit;
  /** Entries in one of the user's JSON files. */
  jsonFile(name: string, file: string, edits: JsonEdits): FileEdit;
  /** Hook entries in the JSON layout that most of the programs share. */
  commandHooks(hooks: CommandHooks): FileEdit;
  toml: TomlTools;
  mcp: McpTools;
  /** Its variable has moved its config directory. */
  isDirectoryMoved: boolean;
}

/** The MCP server that `setup --mcp` registers. */
export interface McpTools {
  name: string;
  command: string;
  args: string[];
  /** The variables that lead the server to its agent's bus, name and pane. */
  variables: string[];
  /** The server's entry in the object at `servers` of one of the user's JSON files. */
  jsonEntry(file: string, servers: JsonPath, entry: unknown): FileEdit;
}

/** Where an agent's command hooks are listed, and which of them muxbus needs. Timeouts are in the agent's own unit. */
export interface CommandHooks {
  file: string;
  timeout: number;
  /** What the agent shows while a hook runs, in place of its command. */
  name?: string;
  events: Record<string, { matcher?: string; timeout?: number }>;
  /** A setting of that file, and the value with which it turns every hook off. */
  offSwitch?: { path: string[]; value: boolean };
  /** A list in that file that turns hooks off by their `name`. */
  offList?: string[];
}

/** A {@link FileEdit} of a JSON file. */
export interface JsonEdits {
  add(json: JsonDocument): JsonDocument;
  retire?(json: JsonDocument, original: JsonDocument): JsonDocument;
  remove(json: JsonDocument, original: JsonDocument): JsonDocument;
  advice?(json: JsonDocument): string[];
}

/** The keys and indexes that lead to a value. */
export type JsonPath = (string | number)[];

/** JSON with comments. An edit returns a new document, and keeps the rest of the text byte for byte. */
export interface JsonDocument {
  readonly text: string;
  /** The value at `path`, if there is one. */
  get(path: JsonPath): unknown;
  /** The source of the value at `path`, if there is one. */
  source(path: JsonPath): string | undefined;
  /** The items of the list at `path`; none if it is absent or no list. */
  list(path: JsonPath): unknown[];
  /** The keys of the object at `path`, as they stand in the text. */
  keys(path: JsonPath): string[];
  /** With other source in place of the value at `path`. */
  replace(path: JsonPath, source: string): JsonDocument;
  /** With `item` at the end of the list at `path`, which is made if need be. */
  append(path: JsonPath, item: unknown): JsonDocument;
  /** With a new key, or a new item if `path` ends in a number. It comes last, or else at `position`. */
  insert(path: JsonPath, value: unknown, position?: number): JsonDocument;
  /** Without the key or item at `path`. The comments around it stay. */
  remove(path: JsonPath): JsonDocument;
  /** Like `remove`, but the containers that this leaves empty go back to what they were in `original`. */
  takeOut(path: JsonPath, original: JsonDocument): JsonDocument;
}

/** A parsed TOML file. */
export type TomlTable = Record<string, unknown>;

/** No TOML library keeps a file's layout, so an edit is made on the text and then checked with these. */
export interface TomlTools {
  /** Throws `bad_settings` if `text` is not TOML. */
  parse(text: string): TomlTable;
  /** Whether `text` is TOML for which `condition` holds. */
  satisfies(text: string, condition: (table: TomlTable) => boolean): boolean;
  /** Removes a match of `pattern`. Its first group is a line break, which stays only if the meaning needs it. */
  cut(text: string, pattern: RegExp): string;
}
