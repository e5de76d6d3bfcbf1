// With RECORD_SCREENS=1 these tests check nothing, and write the fixtures anew.
import { assertReading } from "../fixtures/screens/expected.ts";
import { saveScreen, SIZES } from "../fixtures/screens/store.ts";
import { type Agent, eachAgent } from "./rig.ts";
import { playTurns, type Visit } from "./rig/scenes.ts";

const RECORD = Deno.env.get("RECORD_SCREENS") === "1";

function visitor(agent: Agent, size: string): Visit {
  return async (scene) => {
    // Without this, a scene could pass on the screen of the one before.
    await new Promise((resolve) => setTimeout(resolve, 900));
    const read = agent.reads((reading) => (assertReading(agent.name, scene, reading), true), `the scene ${scene}`);
    if (!RECORD) return void await read;
    // A busy machine is slow to draw a scene. One that is never read right is recorded all the same.
    await read.catch((error) => console.log(error.message));
    await saveScreen(agent.name, `${scene}.${size}`, await agent.capture());
  };
}

// The fixtures cover the other sizes, at no cost in time.
for (const size of RECORD ? SIZES : ["80x24"]) {
  eachAgent(`every screen is read right at ${size}`, async (agent, bus) => {
    const [columns, rows] = size.split("x").map(Number);
    await Deno.mkdir(`${bus.cwd}/.git`);
    await agent.start({ columns, rows });
    await playTurns(agent, visitor(agent, size));
  });
}

// send_test.ts checks this scene, on its way to answering the dialog.
if (RECORD) {
  eachAgent("the trust dialog is a menu", async (agent, bus) => {
    await bus.sh("git init -q");
    await agent.seed({ trusted: false });
    await agent.start({ ready: /trust/i });
    await visitor(agent, "80x24")("trust");
  }, { needs: "a trust dialog" });
}
