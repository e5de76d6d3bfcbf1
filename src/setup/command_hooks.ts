import type { Harness } from "../harnesses/harness.ts";
import type { CommandHooks, FileEdit, JsonDocument } from "../harnesses/setup.ts";
import { directCommand, hookCommand } from "./hook_command.ts";
import { jsonFile, parseJson } from "./json_file.ts";

interface Handler {
  group: number;
  index: number;
  command: string;
  matcher: unknown;
}

/** The entries that make an agent run `muxbus hook`, once for each event. */
export function commandHooks(
  { file, events, timeout, name, offSwitch, offList }: CommandHooks,
  harness: Harness,
  isMuxbus: (program: string) => boolean,
): FileEdit {
  const { kind } = harness;
  const [command, former] = [hookCommand(harness), directCommand(kind)];
  const isOurs = (handler: Handler): boolean => handler.command === command || handler.command === former;
  const upgraded = (json: JsonDocument, event: string): JsonDocument =>
    handlersOf(json, event).filter((handler) => handler.command === former).reduce(
      (rest, { group, index }) =>
        rest.replace(["hooks", event, group, "hooks", index, "command"], JSON.stringify(command)),
      json,
    );
  // The user's own entries that reach muxbus, as `herdlet hook` does through a link.
  const usersOwn = (json: JsonDocument, event: string): Handler[] =>
    handlersOf(json, event).filter((handler) => !isOurs(handler) && hookPrograms(handler.command, isMuxbus).length > 0);
  const matchesAll = ({ matcher }: Handler, event: string): boolean =>
    !matcher || matcher === "*" || matcher === ".*" || events[event]?.matcher !== undefined;

  const removeOurs = (json: JsonDocument, event: string, original: JsonDocument): JsonDocument =>
    handlersOf(json, event).filter(isOurs).reduceRight((rest, { group, index }) => {
      const path = ["hooks", event, group];
      const alone = rest.list([...path, "hooks"]).length === 1;
      return alone ? rest.takeOut(path, original) : rest.remove([...path, "hooks", index]);
    }, json);

  const edit = jsonFile("hooks", file, {
    add: (start) =>
      Object.entries(events).reduce((json, [event, wanted]) => {
        if (usersOwn(json, event).some((handler) => matchesAll(handler, event))) return removeOurs(json, event, json);
        if (handlersOf(json, event).some(isOurs)) return upgraded(json, event);
        const hooks = [{ name, type: "command", command, timeout: wanted.timeout ?? timeout }];
        return json.append(["hooks", event], { matcher: wanted.matcher, hooks });
      }, start),
    remove: (start, original) =>
      start.keys(["hooks"]).filter((event) => !handlersOf(original, event).some(isOurs))
        .reduceRight((json, event) => removeOurs(json, event, original), start),
    advice: (json) => [
      ...offSwitch && json.get(offSwitch.path) === offSwitch.value
        ? [`no hook runs until you remove "${offSwitch.path.join(".")}" from ${file}`]
        : [],
      ...offList && json.list(offList).includes(name)
        ? [`no hook runs until you remove "${name}" from "${offList.join(".")}" in ${file}`]
        : [],
      ...Object.keys(events).filter((event) => usersOwn(json, event).some((handler) => !matchesAll(handler, event)))
        .map((event) => `remove your own ${event} entry for muxbus from ${file}: what it matches is reported twice`),
    ],
  });
  return {
    ...edit,
    hookCommands(text): string[] {
      const json = parseJson(text);
      const handlers = Object.keys(events).flatMap((event) => handlersOf(json, event));
      // The rest of a user's own line may do anything, and its flags may name the real bus.
      const lines = handlers.flatMap((handler) =>
        isOurs(handler)
          ? [handler.command]
          : hookPrograms(handler.command, isMuxbus).map((word) => `${word} hook --agent ${kind}`)
      );
      return [...new Set(lines)];
    },
  };
}

function handlersOf(json: JsonDocument, event: string): Handler[] {
  return json.list(["hooks", event]).flatMap((_, group) =>
    json.list(["hooks", event, group, "hooks"]).map((_, index) => ({
      group,
      index,
      command: String(json.get(["hooks", event, group, "hooks", index, "command"]) ?? ""),
      matcher: json.get(["hooks", event, group, "matcher"]),
    }))
  );
}

/** The words, with their quotes, by which a shell line names muxbus to run its `hook`. */
function hookPrograms(command: string, isMuxbus: (program: string) => boolean): string[] {
  const calls = command.matchAll(/("([^"]+)"|'([^']+)'|([^\s"';&|(]+))\s+(?:--socket[=\s]\S+\s+)?hook(?![\w-])/g);
  return [...calls].filter(([, , double, single, bare]) => isMuxbus(double ?? single ?? bare ?? ""))
    .map(([, word]) => word!);
}
