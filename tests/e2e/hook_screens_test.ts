import assert from "node:assert/strict";
import { savedScreens } from "../fixtures/screens/store.ts";
import { Program, recordOf } from "../hook/program_driver.ts";
import { e2e, until } from "../support/e2e.ts";

// The last event before the silence, the real screen that follows it, and the state that must result.
const CASES = [
  { id: "busy", kind: "claude", last: "PreToolUse", scene: "working-tool", state: "working" },
  { id: "asking", kind: "claude", last: "PermissionRequest", scene: "shell-menu", state: "blocked" },
  { id: "escaped", kind: "claude", last: "PreToolUse", scene: "tool-interrupted", state: "idle" },
  { id: "refused", kind: "gemini", last: "Notification", scene: "shell-refused", state: "idle" },
  { id: "approved", kind: "claude", last: "PermissionRequest", scene: "working-tool", state: "working" },
  { id: "failed", kind: "codex", last: "PreToolUse", scene: "api-error", state: "done" },
];

e2e("the daemon mends from the screen what no hook reports, and leaves a busy or asking agent alone", async (bus) => {
  const tmux = await bus.tmux();
  const screens = savedScreens().filter(({ size }) => size === "80x24");
  const updated = new Map<string, number>();
  // In order, so that the two to be left alone have been silent for longest once the others are mended.
  for (const { id, kind, last, scene } of CASES) {
    const agent = await Program.start(bus, tmux, `MUXBUS_ID=${id}`);
    await tmux.run("resize-window", "-t", agent.pane, "-x", "80", "-y", "24");
    const { text, cursor } = screens.find((screen) => screen.agent === kind && screen.scene === scene)!.capture;
    const caret = cursor ? `\x1b[${cursor.row + 1};${cursor.column + 1}H` : "\x1b[?25l";
    for (const line of `\x1b[H\x1b[2J${text.replace(/\n$/, "")}${caret}`.split(/(?<=\n)/)) {
      await agent.order({ draw: line });
    }
    await agent.hook(last, id, { notification_type: "ToolPermission" }, `--agent ${kind}`);
    if (updated.size < 2) updated.set(id, (await recordOf(bus, id)).updated);
  }
  let agents: { id: string; state: string; updated: number }[] = [];
  await until(async () => {
    agents = await bus.json(["list", "--json"]);
    return CASES.every(({ id, state }) => agents.some((agent) => agent.id === id && agent.state === state));
  }, () => `other states than ${JSON.stringify(agents)}`);
  for (const [id, at] of updated) assert.equal(agents.find((agent) => agent.id === id)!.updated, at);
});
