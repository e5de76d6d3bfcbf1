import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import { run } from "../../scripts/lib/run.ts";
import { payload, replyOf } from "../hook/program_driver.ts";
import { e2e } from "../support/e2e.ts";

const FILES = {
  "src/auth/login.txt": "",
  "build/auth/login.txt": "",
  "vendor/auth/login.txt": "",
  "src/auth/twice.txt": "",
  "docs/twice.txt": "",
  "src/auth/notes.txt": "",
  "notes.txt": "",
  ".gitignore": "build/\n",
  ".geminiignore": "vendor\n",
};

e2e("Gemini CLI is denied the file that it would make of a partial path, and no other", async (bus) => {
  for (const [name, text] of Object.entries(FILES)) {
    await Deno.mkdir(dirname(join(bus.cwd, name)), { recursive: true });
    await Deno.writeTextFile(join(bus.cwd, name), text);
  }
  await run("git", ["init", "-q", bus.cwd]);
  await bus.ok(["thread", "claim", "path:src/auth/**", "--ttl", "10m", "--as", "bob"]);
  const cases: [tool: string, path: string, old: string, denied: boolean][] = [
    ["replace", "auth/login.txt", "one", true],
    ["replace", "login.txt", "one", true],
    ["replace", "@login.txt", "one", true],
    ["write_file", "@src/auth/new.txt", "", true],
    ["write_file", "src/%61uth/new.txt", "", true],
    // These two make a new file where the path says.
    ["write_file", "auth/login.txt", "", false],
    ["replace", "auth/login.txt", "", false],
    ["replace", "notes.txt", "one", false],
    ["replace", "twice.txt", "one", false],
    ["replace", "other/login.txt", "one", false],
  ];
  for (const [tool_name, file_path, old_string, denied] of cases) {
    const stdin = payload("BeforeTool", "one", { cwd: bus.cwd, tool_name, tool_input: { file_path, old_string } });
    const reply = replyOf(await bus.run(["hook", "--agent", "gemini"], { env: { MUXBUS_ID: "ada" }, stdin }));
    assert.equal(reply?.decision === "deny", denied, `${tool_name} ${file_path}`);
  }
});
