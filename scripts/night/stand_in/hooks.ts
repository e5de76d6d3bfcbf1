import type { HookRun } from "../../torture/checker/night_history.ts";
import type { Self } from "./self.ts";

/** The fields of an event that the history notes, among any others. */
type Fields = { tool_use_id?: string; last_assistant_message?: string } & Record<string, unknown>;

/** What a hook said, and when it ran. */
export interface Reply {
  start: number;
  end: number;
  context?: string;
  denial?: string;
}

interface Settings {
  hooks: Record<string, { hooks: { command: string; timeout: number }[] }[]>;
}

/** Runs the command that Claude Code's settings give for an event, as that program does. */
export async function runHook(self: Self, event: string, fields: Fields = {}): Promise<Reply> {
  const { agent, session, plan } = self;
  const settings: Settings = JSON.parse(Deno.readTextFileSync(`${Deno.env.get("HOME")}/.claude/settings.json`));
  const { command, timeout } = settings.hooks[event]![0]!.hooks[0]!;
  const about = { call: fields.tool_use_id, answer: fields.last_assistant_message };
  const run: HookRun = { type: "event", id: self.unique("hook"), agent, session, event, ...about, start: Date.now() };
  self.record(run);
  const input = JSON.stringify({ hook_event_name: event, session_id: session, cwd: plan.repository, ...fields });
  const { code, stdout, stderr } = await self.shell(command, { input, signal: AbortSignal.timeout(timeout * 1000) });
  const output = code === 0 ? outputIn(stdout) : undefined;
  const error = output ? undefined : `exit ${code}: ${stdout}${stderr}`;
  const [context, end] = [output?.additionalContext, Date.now()];
  self.record({ ...run, end, context, error });
  const denial = output?.permissionDecision === "deny" ? output.permissionDecisionReason : undefined;
  return { start: run.start, end, context, denial };
}

function outputIn(stdout: string): Record<string, string> | undefined {
  try {
    return JSON.parse(stdout.trim() || "{}").hookSpecificOutput ?? {};
  } catch {
    return undefined;
  }
}
