// Draws the real board, with a staged herd behind it, as an SVG: picture.ts [FILE [COLUMNS ROWS [KEY...]]]
// PREFIX=TEXT goes before the agents' names, to see how long names look.
import { join } from "node:path";
import { sleep } from "../src/platform/timers.ts";
import { stageHerd } from "./demo/herd.ts";
import { onStage } from "./demo/stage.ts";
import { screenToSvg } from "./demo/svg.ts";
import { ROOT } from "./lib/project.ts";

const [file = join(ROOT, "docs/board.svg"), columns = "120", rows = "46", ...given] = Deno.args;
// With no arguments, the first blocked agent is selected.
const keys = Deno.args.length > 0 ? given : ["n", "n", "n", "n"];

await onStage(async (stage) => {
  const here = await stage.openWindow("board", Number(columns), Number(rows));
  await stage.run(["tmux", "set", "-g", "status", "off", ";", "rename-session", "work"]);
  await stageHerd(stage, here, Deno.env.get("PREFIX") ?? "");
  await stage.run(["tmux", "respawn-pane", "-k", "-t", here.TMUX_PANE!, "muxbus board --thread shop"]);
  const capture = (): Promise<string> => stage.run(["tmux", "capture-pane", "-e", "-p", "-t", here.TMUX_PANE!]);
  for (let tries = 0; tries < 100 && !/blocked.*asks/s.test(await capture()); tries++) await sleep(100);
  for (const key of keys) {
    await stage.run(["tmux", "send-keys", "-t", here.TMUX_PANE!, key]);
    await sleep(200);
  }
  await sleep(1500);
  await Deno.writeTextFile(file, screenToSvg(await capture(), Number(columns), Number(rows)));
  await new Deno.Command(Deno.execPath(), { args: ["fmt", "-q", file], cwd: ROOT }).output();
  console.log(`wrote ${file}`);
});
