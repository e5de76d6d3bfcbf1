import assert from "node:assert/strict";
import { currentPane } from "../../src/panes/current_pane.ts";
import { answerMenu } from "../../src/panes/typing/answer_menu.ts";
import { withPaneLock } from "../../src/panes/typing/pane_lock.ts";
import { FakeAgent } from "../panes/fake_agent_driver.ts";
import { e2e, until, writeExecutable } from "../support/e2e.ts";
import { report, Screen } from "./board_rig.ts";

const BLOCKED = ["--state", "blocked", "--message", "may I?"];

e2e("a person chooses any option or denies, and never in a dialog that replaced the one they read", async (bus) => {
  const tmux = await bus.tmux();
  const ada = await FakeAgent.named(bus, tmux, "ada", { menu: ["Yes", "Yes, always", "No"], report: BLOCKED });
  const board = await Screen.open(tmux, "view", "exec muxbus board");
  await board.shows("▸1 ! ada");
  await board.press(["o"], /DIALOG ada[^]*CHOOSE[^]*2 .*Yes, always/);
  // The board has taken the key by the time that the dialog changes, so only the typing path can refuse.
  const pane = currentPane({ ...bus.env, ...await tmux.envOf(ada.pane) })!;
  await withPaneLock(pane, { directory: `${bus.state}/panes`, waitMs: 30_000 }, async () => {
    await board.press(["2"], /^ …$/m);
    await ada.show({ menu: ["Keep it", "Delete it"], nextMenu: ["Yes", "No"] });
  });
  await board.shows(/CHOOSE[^]*Delete it[^]*chose nothing: the dialog changed/);
  // Nor does it matter if the dialog had changed before the answer set out.
  const options = { env: bus.env, lockDirectory: `${bus.state}/panes`, seen: { question: "Other?", options: [] } };
  await assert.rejects(answerMenu(pane, { option: "1" }, { ...options, anyProgram: true }), /the dialog changed/);
  assert.equal(await ada.received(), "");
  await board.press(["2"], /CHOOSE[^]*2 .*No[^]*chose "Delete it" for ada/);
  await board.press(["d"], /no dialog is open[^]*denied ada/);
  assert.deepEqual(ada.answers, ["2", "2"]);
});

e2e("a person reads an answer to its end, stops an agent, sees the history and dismisses the dead", async (bus) => {
  const tmux = await bus.tmux();
  const answer = Array.from({ length: 400 }, (_, n) => `line ${n + 1}.`).join("\n");
  for (const event of [{ hook_event_name: "UserPromptSubmit", prompt: "count" }, { hook_event_name: "Stop" }]) {
    const stdin = JSON.stringify({ ...event, session_id: "one", last_assistant_message: answer });
    await bus.ok(["hook", "--agent", "claude"], { env: { MUXBUS_ID: "ada" }, stdin });
  }
  await report(bus, { id: "old", state: "ended" });
  const bob = await FakeAgent.named(bus, tmux, "bob", { report: ["--state", "idle", "--agent", "claude"] });
  const board = await Screen.open(tmux, "view", "exec muxbus board");
  await board.shows(/▸1 ● ada +done[^]*ANSWER ada.*\n line 1\./);
  await board.press(["o", "G"], /of 400[^]*line 400\./);
  await board.press(["Escape"], "AGENTS");
  await board.press(["Down", "S"], "Stop bob?");
  await board.press(["y"], /2 dead[^]*stopped bob/);
  assert.deepEqual(bob.prompts, ["/exit"]);
  await board.press(["h"], /HISTORY[^]*ada +finished[^]*bob +stopped/);
  await board.press(["Escape"], "AGENTS");
  await board.press(["G", "x"], "Dismiss all 2 dead?");
  await board.press(["y"], "dismissed 2 agents");
  assert.deepEqual((await bus.json(["list", "--json"])).map(({ id }: { id: string }) => id), ["ada"]);
});

e2e("one row resumes all that crashed, in new panes, and says who could not come back", async (bus) => {
  await writeExecutable(`${bus.bin}/claude`, '#!/bin/sh\necho "$MUXBUS_ID $*" >> "$HOME/resumed"; exec cat\n');
  const crashed = { state: "ended", failure: "crash", agent: "claude", cwd: bus.cwd };
  await report(bus, { ...crashed, id: "a", session: "s-a" }, { ...crashed, id: "b", agent: "other" });
  await report(bus, { ...crashed, id: "c", session: "s-c" });
  const board = await Screen.open(await bus.tmux(), "view", "exec muxbus board");
  await board.tmux.run("resize-window", "-t", board.pane, "-y", "8");
  await board.shows("+ 3 crashed");
  await board.press(["g", "R"], "Resume all 3 crashed?");
  await board.press(["y"], /resumed only 2 of 3; .*\bb\b/);
  const resumed = () => Deno.readTextFileSync(`${bus.home}/resumed`).trim().split("\n").sort();
  await until(() => resumed().length === 2, "both programs");
  assert.deepEqual(resumed(), ["a --resume s-a", "c --resume s-c"]);
});
