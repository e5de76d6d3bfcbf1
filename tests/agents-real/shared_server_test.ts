import assert from "node:assert/strict";
import { join } from "node:path";
import type { Sandbox } from "../support/e2e.ts";
import { signalIfAlive } from "../support/process.ts";
import { eachAgent } from "./rig.ts";
import { type AgentRecord, Member } from "./rig/member.ts";
import { until } from "./rig/until.ts";

// The server and its updater outlive the panes.
async function stopServer(bus: Sandbox): Promise<void> {
  const file = join(bus.home, ".codex/app-server-daemon/daemon-updater.pid");
  const updater = await Deno.readTextFile(file).then((text) => JSON.parse(text).pid, () => undefined);
  if (updater) signalIfAlive(updater, "SIGKILL");
  await bus.sh("codex app-server daemon stop");
}

eachAgent("on the shared server, a second pane leaves the first one's record alone", async (agent, bus) => {
  const ada = new Member("ada", agent, bus);
  await ada.muxbus("setup");
  try {
    await ada.join([]);
    await agent.prompt("the first pane");
    const before = await ada.reaches("done");

    await agent.start({ as: "bob", args: [] });
    await agent.idle();
    agent.model.script({ shell: "muxbus thread whoami" });
    const work = agent.model.hold();
    await agent.prompt("the second pane");
    await work.reached();
    const second = await until(
      async () => (await bus.json<AgentRecord[]>(["list", "--json"])).find(({ state }) => state === "working"),
      "the second agent to be listed",
    );
    assert.deepEqual([second.message, second.pane], ["the second pane", null]);
    assert.deepEqual(await ada.record(), before);
  } finally {
    // The server waits for a running turn before it stops.
    agent.model.clearScript();
    await stopServer(bus);
  }
}, { only: "codex" });
