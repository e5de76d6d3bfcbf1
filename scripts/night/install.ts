import { join } from "node:path";
import { quote } from "../../tests/support/process.ts";
import type { Sandbox } from "../../tests/support/sandbox.ts";
import { writeExecutable } from "../../tests/support/target.ts";
import { fileNames, type Plan, PLAN_VARIABLE } from "./plan.ts";

/** The thread of the stand-ins. The torture workload has `global` to itself. */
export const THREAD = "night";

/** Gives a sandbox the repository, a stand-in named `claude`, its hooks, and a notify command that writes to `inbox`. */
export async function install(sandbox: Sandbox, plan: Plan, inbox: string): Promise<void> {
  Object.assign(sandbox.env, {
    [PLAN_VARIABLE]: JSON.stringify(plan),
    NIGHT_INBOX: inbox,
    MUXBUS_NOTIFY: 'echo "notice $MUXBUS_NOTIFY_KIND $MUXBUS_NOTIFY_AGENT" >> "$NIGHT_INBOX"',
    MUXBUS_NOTIFY_AFTER: "0",
  });
  await makeRepository(sandbox, plan);
  await installStandIn(sandbox);
  await sandbox.ok(["setup", "claude"]);
  await sandbox.ok(["thread", "new", THREAD]);
}

async function makeRepository(sandbox: Sandbox, plan: Plan): Promise<void> {
  await Deno.mkdir(plan.repository);
  for (const file of fileNames(plan)) await Deno.writeTextFile(join(plan.repository, file), "");
  const settings = "[user]\nname = night\nemail = night@example.invalid\n[gc]\nauto = 0\n";
  await Deno.writeTextFile(join(sandbox.home, ".gitconfig"), settings);
  const { code, stderr } = await sandbox.sh("git init -q && git add . && git commit -qm start", {
    cwd: plan.repository,
  });
  if (code !== 0) throw new Error(`git cannot make the repository: ${stderr}`);
}

/** muxbus knows a program by the name of its script. Agents with an even number get a shell under them. */
async function installStandIn({ root, bin }: Sandbox): Promise<void> {
  const script = join(root, "claude.js");
  await Deno.writeTextFile(script, `import ${JSON.stringify(import.meta.resolve("./stand_in/main.ts"))};\n`);
  const deno = [Deno.execPath(), "--allow-all", "--quiet", "--no-config", script].map(quote).join(" ");
  await writeExecutable(
    join(bin, "claude"),
    `#!/bin/sh
case $NIGHT_SHELL:$MUXBUS_ID in :*[02468]) exec sh ${quote(join(import.meta.dirname!, "shell.sh"))} "$0" "$@" ;; esac
DENO_NO_UPDATE_CHECK=1 exec ${deno} "$@" 2>> ${quote(join(root, "stand_in.log"))}
`,
  );
}
