import type { AgentEvent, Harness, Payload } from "../harness.ts";
import {
  blockedEvent,
  commandHookEvent,
  contextOutput,
  denialOutput,
  patchPaths,
  startEvent,
  textAt,
} from "../payload.ts";
import { readScreen } from "./screen.ts";
import { endInLog, subagentNews } from "./subagents.ts";

/** Codex. */
export const CODEX: Harness = {
  kind: "codex",
  variables: {
    pid: [],
    session: ["CODEX_SESSION_ID", "CODEX_THREAD_ID"],
    marks: ["CODEX_THREAD_ID"],
    sandbox: ["CODEX_SANDBOX", "CODEX_SANDBOX_NETWORK_DISABLED"],
  },
  readScreen,
  // Its shared server would run the hooks and commands with the variables of whichever pane started it.
  resume: (session) => ["codex", "resume", "--no-daemon", session],
  launch: ([program = "", ...args]) =>
    args.includes("--no-daemon") || /^[^-]/.test(args[0] ?? "")
      ? [program, ...args]
      : [program, "--no-daemon", ...args],
  launchers: /^node$/,
  readyWhen: "drawn",
  parse(payload): ReturnType<Harness["parse"]> {
    const event = commandHookEvent(payload, eventOf(payload));
    const log = textAt(payload, "agent_transcript_path") ?? textAt(payload, "transcript_path");
    return event &&
      { ...event, subagent: event.subagent && { ...event.subagent, log }, subagents: subagentNews(payload) };
  },
  format({ type, text }, payload): unknown {
    if (type === "continue") return { decision: "block", reason: text };
    return type === "deny" ? denialOutput(text) : contextOutput(text, payload);
  },
  // Esc has an event of its own here, so only a failed request ends a turn in silence.
  silentStop: { state: "done", message: "error: the turn stopped with no reply" },
  subagents: { endInLog },
  wiring: {
    directory: { variable: "CODEX_HOME", usual: ".codex" },
    hooks: {
      file: "hooks.json",
      timeout: 10,
      events: {
        SessionStart: {},
        UserPromptSubmit: {},
        PreToolUse: {},
        PostToolUse: {},
        PermissionRequest: {},
        Stop: {},
        SubagentStart: {},
        SubagentStop: {},
        Interrupt: { timeout: 3 },
        SessionEnd: { timeout: 3 },
      },
    },
    allow: { form: "prefix-rules", folder: "rules" },
    sandbox: "config.toml",
    // Not ~/.agents/skills, where Gemini CLI and opencode would find a second copy of their own.
    skills: "skills",
    steps: [
      "restart Codex and trust the hooks when it asks, or type /hooks and approve each; none runs until you do",
      "start it as `codex --no-daemon`, so that its hooks run in its own pane",
    ],
  },
};

function eventOf(payload: Payload): AgentEvent | undefined {
  switch (payload.hook_event_name) {
    case "SessionStart":
      return startEvent(payload);
    case "UserPromptSubmit":
      return { type: "prompt", text: textAt(payload, "prompt") ?? "", typed: true };
    case "PreToolUse": {
      const patch = payload.tool_name === "apply_patch" ? textAt(payload, "tool_input", "command") : undefined;
      return { type: "tool", edits: patchPaths(patch), shell: payload.tool_name === "Bash" };
    }
    case "PostToolUse":
      return { type: "toolDone" };
    case "PermissionRequest":
      return blockedEvent(payload);
    case "Stop":
      return { type: "stop", message: "", canContinue: payload.stop_hook_active !== true };
    case "SubagentStart":
      return payload.agent_id ? { type: "child" } : undefined;
    case "SubagentStop":
      return payload.agent_id ? { type: "stop", message: "", canContinue: false } : undefined;
    case "Interrupt":
      return { type: "interrupt" };
    case "SessionEnd":
      return { type: "end" };
  }
}
