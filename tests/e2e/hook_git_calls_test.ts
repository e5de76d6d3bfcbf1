import assert from "node:assert/strict";
import { hook } from "../hook/program_driver.ts";
import { e2e, quote, writeExecutable } from "../support/e2e.ts";

e2e("only a line that names git makes the hook run git", async (bus) => {
  const commit = "git -c user.name=test -c user.email=test@invalid commit -qm start";
  assert.equal((await bus.sh(`git init -q && echo 1 | tee a b c && git add . && ${commit}`)).code, 0);
  const [log, git] = [`${bus.root}/git.log`, (await bus.sh("command -v git")).stdout.trim()];
  await Deno.writeTextFile(log, "");
  await writeExecutable(`${bus.bin}/git`, `#!/bin/sh\necho "$*" >>${quote(log)}\nexec ${quote(git)} "$@"\n`);

  /** Runs `line` between the hooks of a tool, unless it is denied. */
  const use = async (id: string, line: string, tool_name = "Bash", tool_input: object = { command: line }) => {
    const call = { cwd: bus.cwd, tool_name, tool_input, tool_use_id: crypto.randomUUID() };
    if ((await hook(bus, id, "PreToolUse", call))?.hookSpecificOutput.permissionDecision === "deny") return "denied";
    await bus.sh(line);
    await hook(bus, id, "PostToolUse", call);
    return "ran";
  };
  for (const id of ["ada", "bob"]) {
    await hook(bus, id, "SessionStart", { cwd: bus.cwd, source: "startup" });
    await hook(bus, id, "UserPromptSubmit", { cwd: bus.cwd, prompt: "begin" });
  }
  const verdicts = [
    await use("ada", "", "Read", { file_path: `${bus.cwd}/a` }),
    await use("bob", "echo 2 >>a", "Edit", { file_path: `${bus.cwd}/a` }),
    await use("ada", "echo 3 >a"),
    await use("ada", "cat b && sed -i s/1/2/ b && mv c d"),
    await use("ada", "sort -o b b; echo 'git stash' # git reset --hard"),
  ];
  for (const event of ["Stop", "UserPromptSubmit", "SessionEnd"]) await hook(bus, "ada", event, { cwd: bus.cwd });
  assert.deepEqual(verdicts, ["ran", "ran", "denied", "ran", "ran"]);
  assert.equal(await Deno.readTextFile(log), "");

  await hook(bus, "cy", "UserPromptSubmit", { cwd: bus.cwd, prompt: "begin" });
  assert.equal(await use("cy", "git reset --hard"), "denied");
  assert.notEqual(await Deno.readTextFile(log), "");
});
