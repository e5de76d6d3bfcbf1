import type { FileEdit, HarnessSetup, JsonDocument, JsonPath, SetupTools } from "../setup.ts";

const BASH: JsonPath = ["permission", "bash"];

/** How `muxbus setup` configures opencode. */
export const SETUP: HarnessSetup = {
  directory: { variable: "XDG_CONFIG_HOME", below: "opencode", usual: ".config/opencode" },
  jsonExtras: ["comment", "trailing comma", "byte order mark"],
  samplePrompt: { hook: "chat.message", input: { sessionID: "doctor" } },
  hooks: ({ plugin }) => plugin("plugins/muxbus.js", "plugin.js"),
  allowList: (tools) => ["opencode.json", "opencode.jsonc"].map((file) => bashPatterns(file, tools)),
  mcp: ({ mcp: { jsonEntry, command, args } }) => [
    jsonEntry("opencode.json", ["mcp"], { type: "local", command: [command, ...args] }),
  ],
  skills: "skills",
  steps: ["restart opencode; the plugin is for its version 1"],
};

// The last pattern that matches wins. Ours go straight after a catch-all that asks, so the user's narrower ones still win.
function bashPatterns(file: string, { allowedCommands, retiredCommands, jsonFile }: SetupTools): FileEdit {
  const patterns = allowedCommands.map(patternFor);
  const levels = [["permission"], BASH];
  return jsonFile("allow-list", file, {
    add(start): JsonDocument {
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
    retire: (start, original) => takeOut(retiredCommands.map(patternFor), start, original),
    remove(start, original): JsonDocument {
      const rest = takeOut(patterns, start, original);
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

function patternFor(command: string): string {
  return `${command} *`;
}

function takeOut(patterns: string[], start: JsonDocument, original: JsonDocument): JsonDocument {
  return patterns
    .filter((pattern) => start.get([...BASH, pattern]) === "allow" && !original.keys(BASH).includes(pattern))
    .reduceRight((json, pattern) => json.takeOut([...BASH, pattern], original), start);
}

function shellDefault(json: JsonDocument): unknown {
  return [[...BASH, "*"], BASH, ["permission", "*"], ["permission"]].map((path) => json.get(path))
    .find((value) => typeof value === "string");
}
