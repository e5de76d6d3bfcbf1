import * as v from "valibot";
import type { Env } from "../../platform/env.ts";
import { BusError } from "../../platform/errors.ts";
import { runTool } from "../../platform/process/run_tool.ts";
import { firstChars, oneLine } from "../../platform/text.ts";
import { isForbidden, SANDBOX_REMEDY } from "../../platform/unix_socket.ts";
import { type CallLimits, goneError } from "../multiplexer.ts";

/** The form of a pane's id. */
export const PANE_ID: RegExp = /^w[0-9A-Z]+:p[0-9A-Z]+$/;

/** How long herdr gets to answer. Its own calls have no timeout. */
export const HERDR_TIMEOUT_MS: number = 5000;

// herdr takes these for its own wherever they stand, and would then talk to another server.
const GLOBAL_FLAG = /^--(handoff$|(session|remote|remote-keybindings)(=|$))/;
const REFUSAL = v.object({ error: v.object({ code: v.string(), message: v.optional(v.string(), "") }) });

/** The herdr program, pointed at one server. */
export class HerdrCommand {
  readonly #env: Env;
  readonly #limits: CallLimits & { timeoutMs: number };

  constructor(socket: string, env: Env, { timeoutMs = HERDR_TIMEOUT_MS, signal }: CallLimits = {}) {
    this.#limits = { timeoutMs, signal };
    this.#env = { ...env, HERDR_SOCKET_PATH: socket, HERDR_SESSION: undefined, HERDR_PANE_ID: undefined };
  }

  /** Runs a command that prints text or nothing. */
  async text(...args: [group: string, verb: string, ...rest: string[]]): Promise<string> {
    const flag = args.find((word) => GLOBAL_FLAG.test(word));
    if (flag) throw new BusError("usage", `herdr would take "${flag}" for a flag`, { hint: "choose another name" });
    const program = this.#env.HERDR_BIN_PATH || "herdr";
    const { code, stdout, stderr } = await runTool(program, args, { env: this.#env, ...this.#limits });
    if (code === 0) return stdout;
    throw herdrFailure(stderr.trim() || `exit status ${code}`);
  }

  /** Runs a command that answers in JSON, and returns its result. Fields that `shape` does not name are dropped. */
  async ask<T>(shape: v.GenericSchema<unknown, T>, ...args: Parameters<HerdrCommand["text"]>): Promise<T> {
    const reply = v.safeParse(v.object({ result: shape }), parseJson(await this.text(...args)));
    if (reply.success) return reply.output.result as T;
    throw new BusError("unreachable", `herdr's answer to \`${args[0]} ${args[1]}\` is not understood`, {
      hint: "upgrade herdr and muxbus",
    });
  }
}

/** What herdr printed on failing, as an error. Only its word that a pane or workspace does not exist means `gone`. */
export function herdrFailure(output: string): BusError {
  const refusal = v.safeParse(REFUSAL, parseJson(output));
  const { code, message } = refusal.success ? refusal.output.error : { code: "", message: output };
  const text = `herdr: ${firstChars(oneLine(message || code), 300)}`;
  if (code === "pane_not_found" || code === "workspace_not_found") {
    return goneError(text);
  }
  if (/^(invalid_)?agent_/.test(code)) return new BusError("herdr_refused", text);
  if (isForbidden(text)) {
    return new BusError("unreachable", `a sandbox forbids reaching ${text}`, { hint: SANDBOX_REMEDY });
  }
  return new BusError("unreachable", text, { hint: "check the server with `herdr status server`" });
}

/** `id`, if it has the form of a pane's id. herdr would take other text for a name, a position or a flag. */
export function herdrPaneId(id: string): string {
  if (PANE_ID.test(id)) return id;
  throw new BusError("gone", `herdr has no pane with the id "${id}"`);
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
