import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { Screen } from "../e2e/board_rig.ts";
import { eachAgent } from "./rig.ts";
import { Member } from "./rig/member.ts";

eachAgent("from the board a person approves, chooses, denies, reads, stops and resumes", async (agent, bus) => {
  await bus.ok(["setup"]);
  const ada = new Member("ada", agent, bus);
  await ada.join();
  await ada.greet();
  const board = await Screen.open(agent.tmux, "view", "exec muxbus board");
  await board.shows(/▸1 ● ada +done[^]*ANSWER ada.*\n Good morning\./);
  const asks = async (file: string) => {
    agent.model.script({ shell: `touch ${file}`, escalate: true }, { say: `Made ${file}.` });
    await ada.muxbus("send", "--id", "ada", `make ${file}`);
    await board.shows(/▸1 ! ada +blocked[^]*DIALOG ada/);
    return await board.press(["o"], new RegExp(`touch ${file}[^]*CHOOSE[^]* once `));
  };
  const finishes = async (file: string) => {
    await board.shows(new RegExp(`ada +done[^]*ANSWER ada.*\n Made ${file}`));
    assert.ok(existsSync(`${bus.cwd}/${file}`));
    await agent.idle();
  };

  const answerDialogs = async () => {
    const page = await asks("first");
    await board.press([/^ (\d) +once/m.exec(page)![1]!], /chose ".*" for ada/);
    await board.press(["Escape"]);
    await finishes("first");
    await asks("second");
    await board.press(["Escape"], "NEEDS YOU");
    await board.press(["a"], "approved ada");
    await finishes("second");
    await asks("third");
    await board.press(["d"], "denied ada");
    await ada.reaches("idle", "done");
    await agent.idle();
    assert.ok(!existsSync(`${bus.cwd}/third`));
    await board.press(["Escape"], /▸1 ● ada +(idle|done)/);
  };

  if (agent.has("approval dialogs")) await answerDialogs();
  await board.press(["S"], "Stop ada?");
  await board.press(["y"], /1 dead[^]*stopped ada/);
  await board.press(["Down", "o", "Down"], /▸1 ● ada +ended/);
  await board.press(["R"], "resumed ada");
  await agent.shows(agent.has("approval dialogs") ? "Made second." : "Good morning.", 90_000);
  const first = agent.has("approval dialogs") ? "waited" : "finished";
  await board.press(["h"], new RegExp(`HISTORY[^]*ada +${first}[^]*ada +stopped[^]*ada +resumed`));
});
