import assert from "node:assert/strict";
import { join } from "node:path";
import { payload, Program, recordOf, replyOf, roster } from "../hook/program_driver.ts";
import { e2e, type Sandbox } from "../support/e2e.ts";

// A session in a background host that ada started, with the files that Claude Code keeps for it.
function hostedJob(bus: Sandbox, job: string, state?: object) {
  const [directory, sessions] = [join(bus.home, "jobs", job), join(bus.home, "sessions")];
  const { pid } = bus.spawn(["watch"]);
  for (const path of [directory, sessions]) Deno.mkdirSync(path, { recursive: true });
  Deno.writeTextFileSync(join(sessions, `${pid}.json`), JSON.stringify({ jobId: job }));
  if (state) Deno.writeTextFileSync(join(directory, "state.json"), JSON.stringify(state));
  const variables = join(directory, "variables.sh");
  const env = { MUXBUS_ID: "ada", CLAUDE_JOB_DIR: directory, CLAUDE_PID: String(pid), CLAUDE_ENV_FILE: variables };
  return {
    variables: () => Deno.readTextFileSync(variables),
    hook: async (event: string, session: string, fields = {}) =>
      replyOf(await bus.run(["hook"], { env, stdin: payload(event, session, fields) })),
  };
}

e2e("a session that moves to Claude Code's host keeps its record, its name and its claims", async (bus) => {
  const tmux = await bus.tmux();
  const ada = await (await Program.start(bus, tmux, "MUXBUS_ID=ada")).begin("adas");
  const bob = await (await Program.start(bus, tmux, "MUXBUS_ID=bob")).begin("bobs");
  await bob.order({ line: `CLAUDE_PID=${bob.pid} muxbus thread claim path:mine.txt --ttl 5m` });
  await bob.hook("Stop", "bobs");
  const adas = `ada working adas ${ada.pane}`;

  const job = hostedJob(bus, "job1", { movedFromSessionId: "bobs" });
  await job.hook("SessionStart", "moved", { source: "fork" });
  assert.deepEqual(await roster(bus), [adas, `bob done moved ${bob.pane}`]);
  assert.equal(job.variables(), `export MUXBUS_ID=bob\nexport MUXBUS_PID=${bob.pid}\n`);
  const edit = { cwd: bus.cwd, tool_name: "Write", tool_input: { file_path: "mine.txt" } };
  assert.equal(await job.hook("PreToolUse", "moved", edit), undefined);
  assert.equal((await recordOf(bus, "bob")).state, "working");

  await job.hook("SessionStart", "cleared", { source: "clear" });
  await bob.hook("SessionEnd", "bobs", { reason: "other" });
  assert.deepEqual(await roster(bus), [adas, "bob idle cleared -"]);
  await job.hook("SessionEnd", "cleared", { reason: "other" });
  assert.deepEqual(await roster(bus), [adas, "bob ended cleared -"]);
});

e2e("a spare session of the host is nobody until its first prompt, and then not the host's starter", async (bus) => {
  const ada = await (await Program.start(bus, await bus.tmux(), "MUXBUS_ID=ada")).begin("adas");
  const spare = hostedJob(bus, "job2");
  await spare.hook("SessionStart", "spare", { source: "startup" });
  assert.deepEqual(await roster(bus), [`ada working adas ${ada.pane}`]);
  assert.match(JSON.stringify(await spare.hook("UserPromptSubmit", "spare", { prompt: "a job" })), /Name: job2\./);
  assert.deepEqual(await roster(bus), [`ada working adas ${ada.pane}`, "job2 working spare -"]);
  assert.equal(spare.variables(), "export MUXBUS_ID=job2\n");
});
