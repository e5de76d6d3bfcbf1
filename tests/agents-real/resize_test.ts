import { eachAgent } from "./rig.ts";
import { Member } from "./rig/member.ts";

// Some of the programs take longer to redraw than muxbus takes to start, so the command meets a screen of cut rows.
eachAgent("send and approve wait for a pane that has just shrunk", async (agent, bus) => {
  const member = new Member("ada", agent, bus);
  const shrink = (columns: number, rows: number) =>
    agent.tmux.run("resize-window", "-t", agent.pane, "-x", String(columns), "-y", String(rows));
  await member.muxbus("setup");
  await member.join();
  await member.greet();

  await shrink(105, 35);
  await member.turn("go on in less room");
  if (!agent.has("approval dialogs")) return;
  agent.model.script({ shell: "touch made.txt", escalate: true }, { say: "It is made." });
  await member.sendAndWait("make it");
  await agent.menu();
  await shrink(90, 30);
  await member.muxbus("approve", "--id", member.id);
  await agent.shows("It is made.");
});
