import type { Harness, Moment, Payload } from "../harness.ts";
import { patchPaths, textAt, valueAt } from "../payload.ts";
import { readScreen } from "./screen.ts";

const EDIT_TOOLS = ["edit", "write", "multiedit"];

/** opencode 1.x. It has no command hooks, so our plugin passes on the arguments of its handlers. */
export const OPENCODE: Harness = {
  kind: "opencode",
  readScreen,
  resume: (session) => ["opencode", "--session", session],
  parse(payload): ReturnType<Harness["parse"]> {
    const moment = payload.hook === "event" ? busMoment(payload.event) : handlerMoment(payload);
    const properties = valueAt(payload, "event", "properties");
    const session = textAt(payload, "input", "sessionID") ?? textAt(properties, "sessionID") ??
      textAt(properties, "info", "id");
    return moment && { moment, session, cwd: textAt(payload, "cwd"), subagent: false };
  },
  format: ({ type, text }) => ({ [type]: text }),
  // Every end of a turn is an event here, and the screen looks idle while a slow turn begins.
  silentStop: undefined,
  deafAtStart: true,
  wiring: {
    directory: { variable: "XDG_CONFIG_HOME", below: "opencode", usual: ".config/opencode" },
    plugin: "plugins/muxbus.js",
    allow: { form: "bash-patterns", files: ["opencode.json", "opencode.jsonc"] },
    skills: "skills",
    steps: ["restart opencode; the plugin is for its version 1"],
  },
};

function handlerMoment(payload: Payload): Moment | undefined {
  switch (payload.hook) {
    case "init":
      return { type: "start", fresh: true };
    case "chat.message": {
      const parts = valueAt(payload, "output", "parts");
      const texts = Array.isArray(parts) ? parts.flatMap((part) => textAt(part, "text") ?? []) : [];
      return { type: "prompt", text: texts[0] ?? "", typed: true };
    }
    case "tool.execute.before": {
      const tool = textAt(payload, "input", "tool") ?? "";
      const path = EDIT_TOOLS.includes(tool) ? textAt(payload, "output", "args", "filePath") : undefined;
      const edits = path ? [path] : patchPaths(textAt(payload, "output", "args", "patchText"));
      return { type: "tool", edits, shell: tool === "bash" };
    }
    case "tool.execute.after":
      return { type: "toolDone" };
    case "dispose":
      return { type: "end", exit: true };
  }
}

function busMoment(event: unknown): Moment | undefined {
  const properties = valueAt(event, "properties");
  switch (textAt(event, "type")) {
    case "session.created":
      return textAt(properties, "info", "parentID") ? { type: "child" } : { type: "start", fresh: false };
    case "session.status":
      return textAt(properties, "status", "type") === "busy" ? { type: "busy" } : undefined;
    case "permission.asked":
      return { type: "blocked", message: "awaiting approval" };
    case "question.asked":
      return { type: "blocked", message: "awaiting an answer" };
    case "permission.replied":
    case "question.replied":
    case "question.rejected":
      return { type: "busy" };
    case "session.idle":
      return { type: "stop", message: "", canContinue: false, echo: true };
    case "session.error": {
      const name = textAt(properties, "error", "name") ?? "unknown";
      const message = `error: ${textAt(properties, "error", "data", "message") ?? name}`;
      return name === "MessageAbortedError" ? { type: "interrupt" } : { type: "stop", message, canContinue: false };
    }
  }
}
