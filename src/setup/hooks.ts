import { jsonPart } from "./json_part.ts";
import type { JsonText } from "./json_text.ts";
import { takeOut } from "./json_undo.ts";
import type { FileEdit, SetupOptions } from "./file_edit.ts";
import type { HookWiring } from "../harnesses/wiring.ts";

interface Handler {
  group: number;
  index: number;
  command: string;
  matcher: unknown;
}

/**
 * The command that an agent runs. It must never change, since Codex ties its approval to it. It names `sh` because the
 * agent may use any shell, and hides every failure because Gemini CLI takes one for a denial.
 */
export function hookCommand(kind: string): string {
  return `sh -c 'exec 2>/dev/null; muxbus hook --agent ${kind} || cat >/dev/null; exit 0'`;
}

/** The entries that make an agent run `muxbus hook`, once for each event. */
export function hooksPart(
  { file, events, timeout, name, offSwitch }: HookWiring,
  setupOptions: SetupOptions,
): FileEdit {
  const command = hookCommand(setupOptions.kind);
  const isOurs = (handler: Handler): boolean => handler.command === command;
  // The user's own entries that reach muxbus, as `herdlet hook` does through a link.
  const standIns = (json: JsonText, event: string): Handler[] =>
    handlersOf(json, event).filter((handler) => !isOurs(handler) && callsHook(handler.command, setupOptions));
  const isWhole = ({ matcher }: Handler, event: string): boolean =>
    !matcher || matcher === "*" || matcher === ".*" || events[event]?.matcher !== undefined;

  const withdraw = (json: JsonText, event: string, original: JsonText): JsonText =>
    handlersOf(json, event).filter(isOurs).reduceRight((rest, { group, index }) => {
      const path = ["hooks", event, group];
      const alone = rest.list([...path, "hooks"]).length === 1;
      return alone ? takeOut(rest, path, original) : rest.remove([...path, "hooks", index]);
    }, json);

  return jsonPart("hooks", file, {
    add: (start) =>
      Object.entries(events).reduce((json, [event, own]) => {
        if (standIns(json, event).some((handler) => isWhole(handler, event))) return withdraw(json, event, json);
        if (handlersOf(json, event).some(isOurs)) return json;
        const hooks = [{ name, type: "command", command, timeout: own.timeout ?? timeout }];
        return json.append(["hooks", event], { matcher: own.matcher, hooks });
      }, start),
    remove: (start, original) =>
      start.keys(["hooks"]).filter((event) => !handlersOf(original, event).some(isOurs))
        .reduceRight((json, event) => withdraw(json, event, original), start),
    advice: (json) => [
      ...offSwitch && json.get(offSwitch.path) === offSwitch.value
        ? [`no hook runs until you remove "${offSwitch.path.join(".")}" from ${file}`]
        : [],
      ...Object.keys(events).filter((event) => standIns(json, event).some((handler) => !isWhole(handler, event)))
        .map((event) => `remove your own ${event} entry for muxbus from ${file}: what it matches is reported twice`),
    ],
  });
}

function handlersOf(json: JsonText, event: string): Handler[] {
  return json.list(["hooks", event]).flatMap((_, group) =>
    json.list(["hooks", event, group, "hooks"]).map((_, index) => ({
      group,
      index,
      command: String(json.get(["hooks", event, group, "hooks", index, "command"]) ?? ""),
      matcher: json.get(["hooks", event, group, "matcher"]),
    }))
  );
}

function callsHook(command: string, { isMuxbus }: SetupOptions): boolean {
  const calls = command.matchAll(/(?:"([^"]+)"|'([^']+)'|([^\s"';&|(]+))\s+(?:--socket[=\s]\S+\s+)?hook(?![\w-])/g);
  return [...calls].some(([, double, single, bare]) => isMuxbus(double ?? single ?? bare ?? ""));
}
