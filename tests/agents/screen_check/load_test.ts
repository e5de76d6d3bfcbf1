import assert from "node:assert/strict";
import { applyReport, listAgents } from "../../../src/agents/registry/records.ts";
import { openRegistry } from "../../../src/agents/registry/registry.ts";
import { blankMemory } from "../../../src/agents/registry/session_memory.ts";
import { ScreenCheck } from "../../../src/agents/screen_check/screen_check.ts";
import { readAgentScreens } from "../../../src/panes/agent_screens.ts";
import { requirePane } from "../../../src/panes/snapshots.ts";
import { type ProcessRef, processRef } from "../../../src/platform/process/processes.ts";
import { onHerdr } from "../../herdr/rig.ts";
import { FakeAgent } from "../../panes/fake_agent_driver.ts";
import { onTmux, type Rig } from "../../panes/rig.ts";
import { quote, until } from "../../support/e2e.ts";
import { withStore } from "../../support/store.ts";

const CLAUDE = { state: "working", agent: "claude" };

/** An environment whose `tmux` notes each run, and a function that gives each run's count of captures since its last call. */
function countingTmux({ bus, env }: Rig) {
  const [folder, log] = [`${bus.root}/counting`, `${bus.root}/runs`];
  Deno.mkdirSync(folder);
  const script = `#!/bin/sh\necho "$*" >> ${log}\nPATH=${env.PATH} exec tmux "$@"\n`;
  Deno.writeTextFileSync(`${folder}/tmux`, script, { mode: 0o755 });
  Deno.writeTextFileSync(log, "");
  const takeRuns = () => {
    const runs = Deno.readTextFileSync(log).split("\n").slice(0, -1);
    Deno.truncateSync(log);
    return runs.map((run) => run.split("capture-pane").length - 1);
  };
  return { env: { ...env, PATH: `${folder}:${env.PATH}` }, takeRuns };
}

onTmux(
  "50 silent agents take two runs of tmux, and only a pane with new output is read again",
  (rig) =>
    withStore(async (store, world) => {
      const { env, takeRuns } = countingTmux(rig);
      const registry = openRegistry(store, env);
      const ada = await rig.agent({ busy: true });
      const panes = [ada.pane];
      while (panes.length < 50) panes.push(await rig.tmux.newWindow("exec cat"));
      for (const id of panes) {
        const report = { id, ...CLAUDE, memory: blankMemory(), place: rig.ref(id) };
        await store.transact((tx) => applyReport(tx, report, registry.policy));
      }
      const check = new ScreenCheck(registry);
      const round = async (ms = 8000) => {
        world.advance(ms);
        await check.round();
        return takeRuns();
      };
      assert.deepEqual(await round(1000), []);
      assert.deepEqual(await round(), [0, 50]);
      await until(async () => (await round()).length === 1, "a round that captures nothing");
      assert.deepEqual(await round(100), []);

      await ada.show({ menu: ["Yes", "No"] });
      assert.deepEqual(await round(), [0, 1]);
      await round(1);
      const agents = await store.read((reader) => listAgents(reader, registry.policy));
      assert.deepEqual(agents.filter(({ state }) => state === "blocked").map(({ id }) => id), [ada.pane]);
    }),
);

onTmux("panes that close before they are captured cost no other pane its screen", async ({ tmux, mux, ref, env }) => {
  await tmux.type(tmux.pane, "echo $((6 * 7))");
  await tmux.waitFor(tmux.pane, /42\n\$/);
  const [open, closed] = [await requirePane(ref(tmux.pane), env), { ref: ref("%99") }];
  const last = await requirePane(ref(await tmux.newWindow("exec cat")), env);
  const captures = await mux.captureScreens([closed, ...Array(150).fill(open), closed, last, closed]);
  assert.deepEqual([...captures.keys()], [tmux.pane, last.ref.id]);
  for (const [id, capture] of captures) assert.deepEqual(capture, await mux.capture(id, { styles: true }));
});

onTmux("an agent under a script is read, and what it leaves behind at a shell is not", async (rig) => {
  const ada = new FakeAgent(rig.bus, rig.tmux, { menu: ["Yes", "No"] });
  await ada.attach(await rig.tmux.newWindow(`exec sh -c ${quote(`${ada.line}; read line`)}`));
  const read = async (process?: ProcessRef) =>
    (await readAgentScreens([{ pane: rig.ref(ada.pane), agent: { ...CLAUDE, process } }], rig.env))[0]!.reading;
  assert.ok((await read()).menu);
  assert.ok((await read(processRef(ada.pid, rig.env))).menu);
  Deno.kill(ada.pid, "SIGKILL");
  await rig.tmux.waitFor(ada.pane, "Killed");
  assert.deepEqual(await read(), {});
});

onHerdr("herdr is asked once for all panes, and once for each screen", async (herdr, { env }) => {
  const panes = await Promise.all([herdr.start(), herdr.start()]);
  const before = herdr.calls.length;
  const screens = await readAgentScreens(panes.map((pane) => ({ pane: herdr.ref(pane), agent: CLAUDE })), env);
  assert.deepEqual(screens.map((screen) => screen?.reading.draft), ["", ""]);
  const calls = herdr.calls.slice(before).map((args) => args.slice(0, 2).join(" "));
  assert.deepEqual(calls, ["api snapshot", "pane read", "pane read"]);
});
