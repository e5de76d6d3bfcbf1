import assert from "node:assert/strict";
import { agent, approval, DOWN, ENTER, ESC, herd, message, NOW, TAB, UP, View } from "./states.ts";

const [ADA, BOB] = [agent("ada", "blocked"), agent("bob", "blocked")];
const ASKS = [message(4, "drop it?", "ask"), message(9, "ship it?", "ask")];

Deno.test("a approves the selected agent after its row has moved", () => {
  const view = new View({ agents: [ADA] }).change({ agents: [BOB, ADA] }).press("a");
  assert.deepEqual(view.actions, [approval("ada")]);
});

Deno.test("once the selected agent vanishes, no key acts on another until the person chooses one", () => {
  const view = new View({ agents: [ADA, BOB] }).change({ agents: [BOB] }).press("a", "a", ENTER, "s");
  assert.deepEqual([view.actions, view.state.input], [[], undefined]);
  assert.match(view.text, /ada is no longer on show/);
  assert.deepEqual(view.pause().press(DOWN, "a").actions, [approval("bob")]);
});

Deno.test("an agent that stops matching the filter does not hand its selection on", () => {
  const view = new View({ agents: [agent("cy"), ADA, BOB] }).press("/", ..."block", ENTER, "a");
  view.change({ agents: [BOB, agent("ada")] }).press("a");
  assert.deepEqual(view.actions, [approval("ada")]);
});

Deno.test("a selected agent that sinks leaves the blocked ones on show, and cannot be approved unseen", () => {
  const view = new View({ agents: [ADA, ...herd(30)] }).change({ agents: [BOB, ...herd(30), agent("ada", "idle")] });
  assert.match(view.press("a").text, /1 ! bob[^]*ada is no longer on show/);
  assert.deepEqual(view.actions, []);
  assert.equal(view.press(DOWN).state.selected, "agent bob");
});

Deno.test("a approves nobody while another panel has the keys", () => {
  assert.deepEqual(new View({ agents: [ADA], asks: ASKS }).press(TAB, TAB, "a").actions, []);
});

Deno.test("the list scrolls with the selection, and a digit jumps to the row that shows it", () => {
  const view = new View({ agents: herd(30) }).press("G");
  assert.match(view.text, /-30 of 30[^]*▸.*w30/);
  const second = /^ 2 ● (\w+)/m.exec(view.text)![1];
  assert.deepEqual(view.press("2").actions, [{ type: "jump", agent: second }]);
  assert.match(view.press("g", "\x1b[6~", "\x1b[6~", "\x1b[5~", "\x1b[5~").text, /▸1 ● w01/);
  assert.deepEqual(new View({ agents: [ADA] }).press("2").actions, []);
});

Deno.test("a line goes to whom it was begun for, whatever the lists do meanwhile", () => {
  const view = new View({ agents: [ADA, BOB], asks: ASKS }).press("s", ..."qa").change({ agents: [BOB] });
  view.press(ENTER, "r", "y").change({ asks: ASKS.slice(1) }).press(ENTER);
  assert.deepEqual(view.actions, [
    { type: "send", agent: "ada", text: "qa" },
    { type: "answer", ask: ASKS[0], text: "y" },
  ]);
});

Deno.test("the line is edited by whole characters and words, and a blank or cancelled one does nothing", () => {
  const view = new View({ agents: [ADA] }).press("m", { type: "paste", text: "one two 👩‍👩‍👧" }, "\x7f");
  assert.equal(view.state.input!.text, "one two ");
  assert.equal(view.press("\x17").state.input!.text, "one ");
  view.press("\x15", " ", ENTER, "m", "x", ESC, "s", "x", "\x03");
  assert.deepEqual([view.actions, view.state.input], [[], undefined]);
});

Deno.test("a refused line comes back for the same agent, and by Up for any other", () => {
  const data = { agents: [ADA, BOB], unsent: [{ type: "send" as const, agent: "ada", text: "a long story" }] };
  assert.match(new View(data).text, /1 unsent/);
  const again = new View(data).press("s", ENTER);
  assert.deepEqual([again.actions, again.state.unsent], [data.unsent, []]);
  const other = new View(data).press(DOWN, "s");
  assert.equal(other.state.input!.text, "");
  assert.deepEqual(other.press(UP, ENTER).actions, [{ type: "send", agent: "bob", text: "a long story" }]);
});

Deno.test("a failure that comes during typing shows afterwards, and good news goes by itself", () => {
  const view = new View({}).press("/").change({ status: { text: "it was refused", failed: true } });
  assert.match(view.press("x", ESC).text, /it was refused/);
  view.change({ status: { text: "posted", failed: false, until: NOW + 1 } });
  assert.match(view.text, /posted/);
  assert.doesNotMatch(view.change({ now: NOW + 2 }).text, /posted/);
});

Deno.test("Esc drops the filter, then the preview, then quits; q, Q and Ctrl-C quit at once", () => {
  const view = new View({ agents: [ADA] }).press("p", "/", "a", ENTER, ESC, ESC);
  assert.deepEqual([view.state.filter, view.state.previewing, view.actions], ["", false, []]);
  for (const key of [ESC, "q", "Q", "\x03"]) assert.deepEqual(new View({}).press(key).actions, [{ type: "quit" }]);
});

Deno.test("the monitor neither approves nor types", () => {
  const view = new View({ view: "monitor", agents: [ADA], asks: ASKS }).press(..."asmrp");
  assert.deepEqual([view.actions, view.state.input, view.state.previewing], [[], undefined, false]);
});

Deno.test("a thread that is scrolled back stays put as messages arrive", () => {
  const log = (count: number) => {
    const messages = Array.from({ length: count }, (_, n) => message(n + 1, `note ${n + 1}.`));
    return { log: { thread: "global", messages, earlier: 0 } };
  };
  const view = new View(log(40)).press("\x1b[Z", UP, UP).change(log(45));
  assert.match(view.text, /7 newer below[^]*note 38\./);
  assert.doesNotMatch(view.text, /note 39\./);
});

Deno.test("a digit does not jump just after its row has changed hands", () => {
  const view = new View({ agents: herd(3) }).change({ agents: [ADA, ...herd(3)] }).press("1");
  assert.deepEqual(view.actions, []);
  assert.match(view.text, /the list has just moved: 1 is now ada/);
  assert.deepEqual(view.pause().press("1").actions, [{ type: "jump", agent: "ada" }]);
});

Deno.test("r answers the selected ask, and no other once that has been answered by someone else", () => {
  const view = new View({ agents: [], asks: ASKS }).press(DOWN).change({ asks: ASKS.slice(0, 1) }).press("r");
  assert.equal(view.state.input, undefined);
  assert.match(view.text, /ask #9 is no longer on show/);
  assert.deepEqual(view.press(DOWN, ENTER, "y", ENTER).actions, [{ type: "answer", ask: ASKS[0], text: "y" }]);
});

Deno.test("a stop waits for y, goes to the agent that was named, and forces only a turn that was named", () => {
  const stop = (agent: string, force: boolean) => [{ type: "stop", agent, force }];
  const view = new View({ agents: [agent("cy", "idle")] }).press("S");
  assert.match(view.text, /Stop cy\?/);
  assert.deepEqual(view.change({ agents: [ADA, agent("cy")] }).press("y").actions, stop("cy", false));
  const busy = new View({ agents: herd(2) });
  assert.match(busy.press("S").text, /Stop w01 in mid-turn\?/);
  busy.press("S", "S", ENTER, "S", ESC, "S", { type: "paste", text: "y" }, "y");
  assert.deepEqual(busy.actions, []);
  assert.deepEqual(busy.press("S", "y").actions, stop("w01", true));
});

Deno.test("the dead share a row that unfolds, and dismissing it takes only those that were asked about", () => {
  const dead = [agent("old1", "ended"), agent("old2", "gone")];
  const view = new View({ agents: [...dead, ...herd(1)] }).press(DOWN);
  assert.match(view.text, /▸ +\+ 2 dead .*old1, old2/);
  assert.match(view.press("o").text, /● old1 +ended[^]*● old2 +gone/);
  assert.deepEqual(view.press(DOWN, "R", UP).actions.splice(0), [{ type: "resume", agents: ["old1"] }]);
  assert.match(view.press("x").text, /Dismiss all 2 dead\?/);
  view.change({ agents: [...dead, agent("w01", "ended")] }).press("y");
  assert.deepEqual(view.actions, [{ type: "dismiss", agents: dead }]);
});

Deno.test("x dismisses no agent that is at work or waits for an answer", () => {
  assert.deepEqual(new View({ agents: [ADA, ...herd(1)] }).press("x", DOWN, "x").actions, []);
});

Deno.test("an answer scrolls to its last line, and its page stays with its agent", () => {
  const text = Array.from({ length: 400 }, (_, n) => `line ${n + 1}.`).join("\n");
  const view = new View({ agents: [agent("cy", "done")] }).press("o");
  view.change({ result: { agent: "cy", text, finished: NOW / 1000, notes: ["the turn of cy failed"] } });
  assert.match(view.text, /ANSWER cy .*rows 1-20 of 401.*\n the turn of cy failed *\n line 1\./);
  assert.match(view.press(" ").text, /rows 20-39/);
  assert.match(view.press("G").text, /line 400\./);
  view.change({ agents: [ADA] }).press("a", "S", "y", "R", "x", "1", ENTER);
  assert.match(view.text, /line 400\.[^]*cy is no longer on the board/);
  assert.deepEqual(view.actions, []);
});

Deno.test("the history opens at its end, and no key on it reaches the list", () => {
  const entries = herd(40).map(({ id }, seq) => ({ id, seq, kind: "finished" as const, at: NOW, tookMs: 60_000 }));
  const view = new View({ agents: [ADA] }).press("h").change({ history: { entries, notes: [] } });
  assert.match(view.text, /HISTORY[^]*w40 +finished in 1m/);
  assert.match(view.press("g", ..."adRxS1y", ENTER).text, /w01 +finished/);
  assert.deepEqual(view.actions, []);
  assert.match(view.press(ESC, "H").text, /HISTORY ada/);
});

Deno.test("n goes round the queue, and from a page opens the next one", () => {
  const view = new View({ agents: [ADA, ...herd(2)], asks: ASKS.slice(1) }).press("G", "n");
  assert.equal(view.state.selected, "agent ada");
  assert.match(view.press("o", "n").text, /ASK #9/);
  assert.equal(view.press("n").state.page?.type, "dialog");
  assert.match(new View({ agents: herd(2) }).press("n").text, /nothing needs you/);
});

Deno.test("Down and a, pressed just after the next row has gone, approve nobody", () => {
  const [cy, dee] = [agent("cy", "blocked"), agent("dee", "blocked")];
  const view = new View({ agents: [ADA, BOB, cy] }).change({ agents: [ADA, cy] }).press(DOWN, "a", "d", ENTER, "s");
  assert.deepEqual([view.actions, view.state.input], [[], undefined]);
  assert.match(view.text, /the list has just moved: cy is now selected/);
  assert.deepEqual(view.pause().press("a").actions, [approval("cy")]);
  // A change elsewhere in the list is no reason to wait.
  const other = new View({ agents: [ADA, BOB] }).change({ agents: [ADA, BOB, dee] });
  assert.deepEqual(other.press(DOWN, "a").actions, [approval("bob")]);
});
