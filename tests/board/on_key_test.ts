import assert from "node:assert/strict";
import { agent, DOWN, ENTER, ESC, herd, message, NOW, TAB, UP, View } from "./states.ts";

const [ADA, BOB] = [agent("ada", "blocked"), agent("bob", "blocked")];
const ASKS = [message(4, "drop it?", "ask"), message(9, "ship it?", "ask")];

Deno.test("a approves the selected agent after its row has moved", () => {
  const view = new View({ agents: [ADA] }).change({ agents: [BOB, ADA] }).press("a");
  assert.deepEqual(view.actions, [{ type: "approve", agent: "ada" }]);
});

Deno.test("once the selected agent vanishes, no key acts on another until the person chooses one", () => {
  const view = new View({ agents: [ADA, BOB] }).change({ agents: [BOB] }).press("a", "a", ENTER, "s");
  assert.deepEqual([view.actions, view.state.input], [[], undefined]);
  assert.match(view.text, /ada is no longer on show/);
  assert.deepEqual(view.press(DOWN, "a").actions, [{ type: "approve", agent: "bob" }]);
});

Deno.test("an agent that stops matching the filter does not hand its selection on", () => {
  const view = new View({ agents: [agent("cy"), ADA, BOB] }).press("/", ..."block", ENTER, "a");
  view.change({ agents: [BOB, agent("ada")] }).press("a");
  assert.deepEqual(view.actions, [{ type: "approve", agent: "ada" }]);
});

Deno.test("a selected agent that sinks leaves the blocked ones on show, and cannot be approved unseen", () => {
  const view = new View({ agents: [ADA, ...herd(30)] }).change({ agents: [BOB, ...herd(30), agent("ada", "idle")] });
  assert.match(view.press("t", "a").text, /1 ! bob/);
  assert.deepEqual(view.actions, []);
  assert.equal(view.press(DOWN).state.agent, "bob");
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
