/** What `muxbus setup` must know of a coding agent. It is plain data, since every hook call loads it. */
export interface Wiring {
  /** Its config directory is `below` in `$variable`, else `usual` in the home directory. Other paths start there. */
  directory: { variable: string; below?: string; usual: string };
  /** Its command hooks. Timeouts are in its own unit. */
  hooks?: HookWiring;
  /** Where the plugin goes, for an agent without command hooks. */
  plugin?: string;
  /** How it is told to run a command without asking. */
  allow:
    | { form: "bash-list"; file: string }
    | { form: "bash-patterns"; files: string[] }
    | { form: "prefix-rules" | "policy"; folder: string };
  /** The TOML file that lists where its sandbox may write. */
  sandbox?: string;
  /** The folder of its skills. */
  skills: string;
  /** What only the user can do once it is wired. */
  steps: string[];
}

/** Where an agent's command hooks are listed, and which of them muxbus needs. */
export interface HookWiring {
  file: string;
  timeout: number;
  /** What the agent shows while a hook runs, in place of its command. */
  name?: string;
  events: Record<string, { matcher?: string; timeout?: number }>;
  /** A setting of that file, and the value with which it turns every hook off. */
  offSwitch?: { path: string[]; value: boolean };
}
