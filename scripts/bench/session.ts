import type { Site } from "./lab.ts";

// The kernel's count of the hook's CPU time, with that of its threads and children, in milliseconds.
const TIMED = ["bash", "-c", 'TIMEFORMAT="%3U %3S"; time "$@"', "bash"];

/** A tool call, as Claude Code describes it to a hook. */
export interface Tool {
  tool_name: string;
  tool_input: Record<string, string>;
  tool_use_id: string;
}

/** A new call of a tool. */
export function tool(name: string, input: Record<string, string>): Tool {
  return { tool_name: name, tool_input: input, tool_use_id: crypto.randomUUID() };
}

/** The hook calls of one Claude Code session that works in `cwd`. */
export class Session {
  readonly #site: Site;
  readonly #id: string;
  readonly #cwd: string;

  constructor(site: Site, id: string, cwd: string) {
    this.#site = site;
    this.#id = id;
    this.#cwd = cwd;
  }

  /** Calls the hook. Returns its reply and the milliseconds of CPU that it used. */
  async hook(event: string, fields: object = {}): Promise<{ reply: string; cpu: number }> {
    const input = JSON.stringify({ hook_event_name: event, session_id: this.#id, cwd: this.#cwd, ...fields });
    // A hook that fails is silent and quick, unless it is asked to say so.
    const env = { MUXBUS_ID: this.#id, MUXBUS_DEBUG: "1" };
    const { stdout, stderr } = await this.#site.run(["hook"], { input, env, wrapper: TIMED });
    const [, user, system] = /^([\d.]+) ([\d.]+)\n$/.exec(stderr) ?? [];
    if (!user) throw new Error(`the hook failed: ${stderr}`);
    return { reply: stdout, cpu: (Number(user) + Number(system)) * 1000 };
  }

  /** Calls the hooks before and after a tool, which does `work`. */
  async use(call: Tool, work?: () => void): Promise<void> {
    await this.hook("PreToolUse", call);
    work?.();
    await this.hook("PostToolUse", call);
  }
}
