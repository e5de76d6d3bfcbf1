import assert from "node:assert/strict";
import { join } from "node:path";
import { ROOT } from "../../scripts/lib/project.ts";
import { FakeAgent } from "../panes/fake_agent_driver.ts";
import { e2e, until, writeExecutable } from "../support/e2e.ts";

/** The lines of a skill file's shell blocks. */
function commandsIn(file: string): string[] {
  const text = Deno.readTextFileSync(join(ROOT, "skills/muxbus", file));
  return [...text.matchAll(/^```sh\n(.*?)^```/gms)].flatMap(([, block]) => block!.trim().split("\n"));
}

e2e("every command in the skill works, in its order", async (bus) => {
  const tmux = await bus.tmux();
  const env = { ...await tmux.envOf(tmux.pane), MUXBUS_ID: "shop/lead" };
  const worker = new FakeAgent(bus, tmux, { answer: "all green" }).posingAs("claude");
  await writeExecutable(join(bus.bin, "claude"), `#!/bin/sh\nexec ${worker.line}\n`);
  await writeExecutable(join(bus.cwd, "migrate.sh"), "#!/bin/sh\necho migrated\n");
  await bus.sh("git init -q && git -c user.name=test -c user.email=test@invalid commit -q --allow-empty -m start");

  const before: Record<string, () => Promise<unknown>> = {
    "send --id shop/tester 'Run": () => worker.attach("%1"),
    "peek": () => worker.show({ answer: "all green", menu: ["Yes", "No"] }),
    "resume": async () => {
      await worker.show({ answer: "all green" });
      await tmux.run("kill-pane", "-t", worker.pane);
      await until(async () => /crash/.test((await bus.ok(["list"])).stdout), "the crash");
    },
    "stop": () => bus.ok(["wait", "--id", "shop/tester", "--state", "idle", "--timeout", "60"]),
  };
  const printed: string[] = [];
  for (const line of [...commandsIn("SKILL.md"), ...commandsIn("LEAD.md")]) {
    await Object.entries(before).find(([start]) => line.startsWith(`muxbus ${start}`))?.[1]();
    const { code, stdout, stderr } = await bus.sh(line, { env });
    assert.equal(code, 0, `${line}\n${stderr}`);
    printed.push(stdout);
  }
  assert.deepEqual(["migrated\n", "all green\n"].map((text) => printed.filter((out) => out === text).length), [1, 2]);
  assert.deepEqual(worker.answers, ["1"]);
  assert.match(printed.at(-1)!, /started[^]*finished[^]*died[^]*resumed[^]*stopped/);
});
