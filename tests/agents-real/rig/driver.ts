import { join } from "node:path";
import { ROOT } from "../../../scripts/lib/project.ts";
import type { Message, ToolCall, Wire } from "./wire.ts";

/** Where one agent runs. */
export interface Site {
  home: string;
  cwd: string;
  /** The mock model's address. */
  url: string;
  /** Whether the working directory is trusted already. */
  trusted: boolean;
}

/** The key that the mock model is called with. It opens nothing. */
export const DUMMY_KEY = "dummy-key-for-the-mock-model";

/** Holds what programs unpack or compile at their first start, which they would otherwise do again in each new home. */
export const CACHE = join(ROOT, ".tools", "agents-cache");

/** What some tests need, and not every program has. */
export type Ability =
  | "approval dialogs"
  | "questions"
  | "a trust dialog"
  | "subagents"
  | "background subagents"
  | "dialogs of background subagents"
  | "context before a tool"
  | "a tool that overwrites"
  | "suspension";

/** How to start an MCP server. */
export interface Server {
  command: string;
  args: string[];
}

/** All that differs between agents. */
export interface Driver {
  /** Also the name of its program. */
  name: "claude" | "codex" | "gemini" | "opencode" | "copilot" | "pi" | "qwen";
  wire: Wire;
  /** Its configuration directory, relative to HOME. */
  configDir: string;
  /** The files, relative to HOME, that skip onboarding and make it ask before a shell command or an edit. */
  files(site: Site): Record<string, string | object>;
  env(site: Site): Record<string, string>;
  args: string[];
  /** What to start it with so that it edits files and runs commands, git among them, with no dialog. */
  unattended: { args: string[]; env?: Record<string, string> };
  /** The arguments that start it on a prompt, with no dialog before its commands. */
  prompted(prompt: string): string[];
  /** The arguments before a prompt that it answers with no screen, and then exits. */
  oneTurn: string[];
  /** If it reviews new hooks at its start: the dialog, the option that trusts them, and the flag that skips it. */
  review?: { shows: string; option: RegExp; flag: string };
  /** It runs no hook before its first prompt. */
  silentAtStart?: boolean;
  /** Its dialog for a tool comes before the hook that can deny the tool. */
  asksBeforeHook?: boolean;
  /** A text that is typed during the model's last reply gets one answer with the prompt before it. */
  mergesPrompts?: boolean;
  /** It shows no text of a stream that pauses, so a step that is held `midway` says its text before a tool call. */
  hidesStream?: boolean;
  /** It drops no Enter, and one too many would put its suggested prompt into the input box. */
  takesEveryEnter?: boolean;
  /** Why it lacks an ability. */
  lacks?: Partial<Record<Ability, string>>;
  /** Its state after a 429, and whether it tells when the limit lifts. */
  atLimit: { state: string; namesTime: boolean };
  /** The JSON file in `configDir` that it must be able to read for its hooks to run. */
  settingsFile?: string;
  /** The command that opens its list of models, and what that shows. */
  picker: { command: string; shows: RegExp };
  /** What to add to its files, relative to HOME, for it to call an MCP server's tools with no dialog. */
  server(name: string, server: Server): Record<string, string | object>;
  /** On the screen once it takes a prompt. */
  ready: RegExp;
  /** The tmux keys that interrupt a turn. */
  interrupt: string[];
  /** Whether a request that offers tools is all the same no part of a turn. */
  isAside?(messages: Message[]): boolean;
  /** Its own tool calls for the steps of a script. Paths are absolute. */
  tools: {
    shell(command: string, escalate: boolean): ToolCall;
    read(path: string): ToolCall;
    write(path: string, content: string): ToolCall;
    edit(path: string, from: string, to: string): ToolCall;
    ask?(question: string, options: { label: string; description: string }[]): ToolCall;
    /** The shell tool with a directory to start in, if it takes one. */
    shellIn?(directory: string, command: string): ToolCall;
    mcp(server: string, tool: string, input: Record<string, unknown>): ToolCall;
    /** Hands `do TASK` to a subagent. */
    delegate?(task: string, background: boolean): ToolCall;
  };
}
