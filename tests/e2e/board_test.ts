import assert from "node:assert/strict";
import { currentPane } from "../../src/panes/current_pane.ts";
import { withPaneLock } from "../../src/panes/typing/pane_lock.ts";
import { FakeAgent } from "../panes/fake_agent_driver.ts";
import { e2e, until } from "../support/e2e.ts";
import { idlers, report, Screen, untilClientSees } from "./board_rig.ts";

const ASKING = { menu: ["Yes", "No"], report: ["--state", "blocked", "--message", "may I?"] };
const BOARD = "exec muxbus board --as boss";

e2e("with 30 agents, keys scroll, filter, preview, approve, send, jump, resize and quit", async (bus) => {
  const tmux = await bus.tmux();
  await report(bus, ...idlers(28));
  const [ada, bob] = await Promise.all([FakeAgent.named(bus, tmux, "ada", ASKING), FakeAgent.named(bus, tmux, "bob")]);
  const board = await Screen.open(tmux, "view", BOARD);
  await board.shows(/1 blocked[^]*NEEDS YOU 1 .*\n▸1 ! ada +blocked.*may I\?\n AGENTS 1-\d+ of 29/);
  await board.press(["End"], /! ada[^]*AGENTS \d+-29 of 29[^]*▸.*w28/);
  await board.press(["Home", "Down"], /▸2 ● bob/);
  await board.press(["Up", "p"], /DIALOG ada[^]*Do you want to proceed/);
  await board.press(["a", "a"], "approved ada");
  assert.equal(await ada.received(), "1");

  await board.press(["p", "/"], "Filter");
  await board.press(["BOB", "Enter"], /AGENTS 1 .*\n▸1 ● bob/);
  await board.press(["s"], "Send to bob");
  await board.paste("a quick 翻訳\nsecond line");
  await board.press(["Enter"], "sent to bob");
  assert.deepEqual(bob.prompts, ["a quick 翻訳\nsecond line"]);

  await tmux.run("resize-window", "-t", board.pane, "-x", "160", "-y", "48");
  await board.press(["Escape"], /AGENTS 30 [^]*w28[^]*THREAD global/);
  await tmux.run("resize-window", "-t", board.pane, "-x", "1", "-y", "1");
  await tmux.run("resize-window", "-t", board.pane, "-x", "80", "-y", "24");
  await board.shows(/of 30[^]*q quit$/);

  await Screen.attach(bus, tmux, "view");
  await board.press(["Enter"], "jumped to bob");
  await untilClientSees(tmux, bob.pane);
  await board.press(["q"]);
  await until(async () => !(await tmux.run("list-sessions")).includes("view"), "the board to end");
});

e2e("news shows by itself, and a person switches thread, posts and answers", async (bus) => {
  await bus.ok(["thread", "new", "shop"]);
  const board = await Screen.open(await bus.tmux(), "view", `${BOARD} --thread global`);
  await board.shows(/no agents registered[^]*nothing is claimed[^]*THREAD global . of 2/);
  await report(bus, { id: "ada", state: "blocked" });
  await bus.ok(["thread", "claim", "browser", "--as", "ada", "--ttl", "10m", "--why", "signup"]);
  await bus.ok(["thread", "ask", "--as", "ada", "--thread", "shop", "ship it?"]);
  await board.shows(/1 blocked · 1 ask[^]*ada +asks.*#\d+ ship it\?[^]*browser +ada.* left +signup/);
  await board.press(["t"], /THREAD shop[^]*ship it\?/);
  await board.press(["m"], "Post in shop");
  await board.press(["-l", "--", "--lunch $HOME"], "> --lunch $HOME");
  await board.press(["Enter"], /note +boss +--lunch \$HOME[^]*posted/);
  await board.press(["r"], /Answer #\d+: ship it\?/);
  await board.press(["yes", "Enter"], /^(?![^]* asks )[^]*answered #/);
  const log = await bus.json(["thread", "log", "--thread", "shop", "--json"]);
  assert.deepEqual(log.map(({ Body }: { Body: string }) => Body), ["ship it?", "--lunch $HOME", "yes"]);
});

e2e("neither a paste nor a vanished selection approves anybody, and a refused line is kept", async (bus) => {
  const tmux = await bus.tmux();
  await report(bus, { id: "ada", state: "blocked" });
  const bob = await FakeAgent.named(bus, tmux, "bob", ASKING);
  const board = await Screen.open(tmux, "view", BOARD);
  await board.shows(/▸1 ! ada/);
  for (const marked of [true, false]) {
    await board.press(["Down"], /▸2 ! bob[^]*a approve/);
    await board.paste("a quit\n1", marked);
    await board.shows("pasted text is ignored");
  }
  await board.press(["M-a", "s"], "Send to bob");
  await board.press(["long story", "Enter"], /1 unsent[^]*your text is kept: .*bob/);
  assert.equal(await bob.received(), "");
  await bob.report("idle");
  await board.press(["s"], "> long story");
  await board.press(["Enter"], "sent to bob");
  assert.deepEqual(bob.prompts, ["long story"]);
  await bus.ok(["remove", "--id", "bob"]);
  await board.shows(/^(?![^]*● bob)/);
  await board.press(["a"], "bob is no longer on show");
});

e2e("an agent named by a pane of another server is not mistaken for that pane of the board's", async (bus) => {
  const [here, there] = [await bus.tmux(), await bus.tmux()];
  const near = await FakeAgent.start(bus, here, { menu: ASKING.menu });
  const far = await FakeAgent.start(bus, there, ASKING);
  assert.equal(near.pane, far.pane);
  const board = await Screen.open(here, "view", BOARD);
  await board.shows(`▸1 ! ${far.pane}`);
  await board.press(["a"], "approved");
  assert.deepEqual([await near.received(), await far.received()], ["", "1"]);
});

e2e("quitting restores the terminal at once, and lets a send that is under way finish", async (bus) => {
  const tmux = await bus.tmux();
  const bob = await FakeAgent.named(bus, tmux, "bob");
  const board = await Screen.open(tmux, "view", 'muxbus board --as boss; echo "exit $?"; read line');
  await board.shows(/▸1 . bob/);
  const pane = currentPane({ ...bus.env, ...await tmux.envOf(bob.pane) })!;
  await withPaneLock(pane, { directory: `${bus.state}/panes`, waitMs: 30_000 }, async () => {
    await board.press(["s"], "Send to bob");
    await board.press(["last words", "Enter"], /…/);
    await board.press(["q"]);
    await until(async () => await board.format("#{alternate_on}") === "0", "the terminal to be restored");
    assert.doesNotMatch(await tmux.capture(board.pane), /exit/);
    assert.equal(await bob.received(), "");
  });
  await board.shows("exit 0");
  assert.deepEqual(bob.prompts, ["last words"]);
});

e2e("a post from the board leaves its pane to the agent that is known by it", async (bus) => {
  const tmux = await bus.tmux();
  const board = await Screen.open(tmux, "view", `${BOARD} --thread global`);
  const env = await tmux.envOf(board.pane);
  await bus.ok(["report", "--id", "ada", "--state", "idle"], { env });
  await board.shows(/▸1 . ada/);
  await board.press(["m"], "Post in global");
  await board.press(["@ada hello", "Enter"], "posted; queued for ada");
  const [{ By }] = await bus.json(["thread", "log", "--thread", "global", "--json"]);
  assert.equal(By.Name, "boss");
  assert.doesNotMatch(JSON.stringify(By), /%/);
});
