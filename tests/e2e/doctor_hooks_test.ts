import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { e2e, writeExecutable } from "../support/e2e.ts";
import { doctor } from "./doctor_rig.ts";

e2e("doctor runs each agent's hook on a bus of its own, and says when that agent last reported", async (bus) => {
  const kinds = ["claude", "codex", "gemini", "opencode"];
  await bus.ok(["setup", ...kinds]);
  const first = await doctor(bus, { env: { MUXBUS_SOCKET: bus.socket } });
  for (const kind of kinds) first.has(kind, /^ok: its hook works in a trial; no report from it is on record/m);
  assert.ok(!existsSync(bus.state));
  assert.deepEqual([...Deno.readDirSync(bus.env.TMPDIR!)].filter(({ name }) => name.startsWith("muxbus-")), []);

  await bus.ok(["setup", "--uninstall", "claude", "codex", "opencode"]);
  const stdin = JSON.stringify({ hook_event_name: "BeforeAgent", session_id: "s1", prompt: "fix it" });
  await bus.ok(["hook", "--agent", "gemini", "--id", "ada"], { stdin });
  (await doctor(bus, { env: { MUXBUS_SKIP: "1" } }))
    .has("gemini", /^warn: \$MUXBUS_SKIP turns its hooks off.*; ada last reported \w+ ago/m);
});

e2e("a hook that crashes in silence, or prints what is no reply, fails doctor", async (bus) => {
  await bus.ok(["setup", "claude"]);
  (await doctor(bus, { env: { TMPDIR: "/dev/null" } })).has("claude", /^warn: its hook could not be tried/m);
  const env = { PATH: `${bus.cwd}:${bus.env.PATH}` };
  await writeExecutable(`${bus.cwd}/muxbus`, "#!/bin/sh\necho no such library >&2; exit 127");
  (await doctor(bus, { env })).has("claude", /^fail: its hook .* records nothing: no such library/m);
  await writeExecutable(`${bus.cwd}/muxbus`, `#!/bin/sh\necho activating; exec ${bus.bin}/muxbus "$@"`);
  (await doctor(bus, { env })).has("claude", /^fail: its hook .* prints what is no reply: activating/m);
});
