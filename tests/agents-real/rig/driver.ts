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

/** All that differs between agents. */
export interface Driver {
  /** Also the name of its program. */
  name: "claude" | "codex" | "gemini" | "opencode";
  wire: Wire;
  /** Its configuration directory, relative to HOME. */
  configDir: string;
  /** The files, relative to HOME, that skip onboarding and make it ask before a shell command or an edit. */
  files(site: Site): Record<string, string | object>;
  env(site: Site): Record<string, string>;
  args: string[];
  /** What to start it with so that it edits files and runs commands, git among them, with no dialog. */
  unattended: { args: string[]; env?: Record<string, string> };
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
    ask(question: string, options: { label: string; description: string }[]): ToolCall;
  };
}
