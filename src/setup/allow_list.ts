import { jsonPart } from "./json_part.ts";
import type { JsonPath, JsonText } from "./json_text.ts";
import { takeOut, takeOutItems } from "./json_undo.ts";
import { type FileEdit, MARK, ownFile, type SetupOptions } from "./file_edit.ts";
import type { Wiring } from "../harnesses/wiring.ts";

/**
 * The commands that an agent may run unasked. None starts a program of the caller's choice, presses keys in a pane,
 * deletes a thread or takes another's lease. A new command is left out until it is named here.
 */
export const ALLOWED: readonly string[] = [
  ..."list get report wait watch ack remove ping peek guard doctor statusline".split(" "),
  ..."post note event log claim release status check list new close reopen whoami register outbox ask asks answer"
    .split(" ").map((name) => `thread ${name}`),
].map((name) => `muxbus ${name}`);

const BASH: JsonPath = ["permission", "bash"];

/** The allow-list, in an agent's own form. */
export function allowParts(allow: Wiring["allow"], { tmux }: SetupOptions): FileEdit[] {
  const commands = tmux ? [...ALLOWED, "tmux"] : ALLOWED;
  switch (allow.form) {
    case "bash-list":
      return [bashList(allow.file, commands)];
    case "bash-patterns":
      return allow.files.map((file) => bashPatterns(file, commands));
    case "prefix-rules":
      return [ownFile("allow-list", `${allow.folder}/muxbus.rules`, prefixRules(commands))];
    case "policy":
      return [ownFile("allow-list", `${allow.folder}/muxbus.toml`, policy(commands))];
  }
}

function bashList(file: string, commands: readonly string[]): FileEdit {
  const path = ["permissions", "allow"];
  const rules = commands.map((command) => `Bash(${command}:*)`);
  return jsonPart("allow-list", file, {
    add(start): JsonText {
      const present = start.list(path).map((rule) => String(rule).replace(/ \*\)$/, ":*)"));
      return rules.filter((rule) => !present.includes(rule)).reduce((json, rule) => json.append(path, rule), start);
    },
    remove: (json, original) => takeOutItems(json, path, original, (rule) => rules.includes(String(rule))),
  });
}

// The last pattern that matches wins. Ours go straight after a catch-all that asks, so the user's narrower ones still win.
function bashPatterns(file: string, commands: readonly string[]): FileEdit {
  const patterns = commands.map((command) => `${command} *`);
  const levels = [["permission"], BASH];
  return jsonPart("allow-list", file, {
    add(start): JsonText {
      if (shellDefault(start) !== "ask") return start;
      // A bare "ask" is short for a catch-all.
      const spelledOut = levels.reduce(
        (json, path) =>
          typeof json.get(path) === "string" ? json.replace(path, "{}").insert([...path, "*"], "ask") : json,
        start,
      );
      return patterns.filter((pattern) => !start.keys(BASH).includes(pattern)).reduce((json, pattern) => {
        const after = json.keys(BASH).findLastIndex((key) => key === "*" || patterns.includes(key));
        return json.insert([...BASH, pattern], "allow", after + 1);
      }, spelledOut);
    },
    remove(start, original): JsonText {
      const rest = patterns
        .filter((pattern) => start.get([...BASH, pattern]) === "allow" && !original.keys(BASH).includes(pattern))
        .reduceRight((json, pattern) => takeOut(json, [...BASH, pattern], original), start);
      return levels.reduceRight((json, path) => {
        const shortened = original.get(path) === "ask" && JSON.stringify(json.get(path)) === '{"*":"ask"}';
        return shortened ? json.replace(path, original.source(path) ?? "") : json;
      }, rest);
    },
    advice: (json) =>
      shellDefault(json) === "deny" && !json.keys(BASH).some((key) => key.startsWith("muxbus"))
        ? [`${file} denies shell commands; allow the muxbus commands that you want it to run`]
        : [],
  });
}

function shellDefault(json: JsonText): unknown {
  return [[...BASH, "*"], BASH, ["permission", "*"], ["permission"]].map((path) => json.get(path))
    .find((value) => typeof value === "string");
}

function prefixRules(commands: readonly string[]): string {
  const rule = (command: string): string =>
    `prefix_rule(pattern=${JSON.stringify(command.split(" "))}, decision="allow")\n`;
  return `# ${MARK}\n${commands.map(rule).join("")}`;
}

// The priority is low, so that any rule of the user's comes first.
function policy(commands: readonly string[]): string {
  return `# ${MARK}
[[rule]]
toolName = "run_shell_command"
decision = "allow"
priority = 1
commandPrefix = ${JSON.stringify(commands, null, 2)}
`;
}
