import assert from "node:assert/strict";
import type { Menu } from "../../src/harnesses/screen.ts";
import { agent, DOWN, ENTER, ESC, View } from "./states.ts";

function menuFor(command: string, selected = 0): Menu {
  const rows = [["Yes", "allow"], ["Yes, always", "widen"], ["No", "deny"]] as const;
  const options = rows.map(([label, effect], n) => ({ key: String(n + 1), label, effect, selected: n === selected }));
  return { question: `Run ${command}?`, options };
}

function asking(command: string, message = "may I?") {
  const screen = { agent: "ada", text: `Run ${command}?`, menu: menuFor(command) };
  return { agents: [agent("ada", "blocked", message)], screen };
}

const WORKING = { agents: [agent("ada")], screen: { agent: "ada", text: "busy" } };
const chosen = (answer: unknown, command: string) => (
  { type: "approve", agent: "ada", answer, seen: { menu: menuFor(command) } }
);

Deno.test("a dialog's page says what each option does, and any is chosen by its digit or by pointing", () => {
  const open = () => new View(asking("ls")).press("o");
  assert.match(open().text, /DIALOG ada[^]*Run ls\?[^]*1 +once +Yes *\n 2 +lasting +Yes, always *\n 3 +deny +No/);
  assert.deepEqual(open().press("2").actions, [chosen({ option: "2" }, "ls")]);
  assert.deepEqual(open().press(DOWN, DOWN, DOWN, DOWN, ENTER).actions, [chosen({ option: "3" }, "ls")]);
  assert.deepEqual(open().press("d").actions, [chosen("deny", "ls")]);
  assert.deepEqual(open().press("4", ENTER).actions, [{ type: "jump", agent: "ada" }]);
});

Deno.test("a dialog that replaces the open one takes no answer, however much later, until it is accepted", () => {
  const view = new View(asking("ls")).press("o", DOWN).change(asking("rm")).pause();
  for (const key of ["1", "a", "d", ENTER]) view.press(key).pause();
  assert.match(view.text, /Run rm\?[^]*THE DIALOG HAS CHANGED/);
  assert.deepEqual(view.press("o", "1").actions, []);
  assert.deepEqual(view.pause().press("1").actions, [chosen({ option: "1" }, "rm")]);
});

Deno.test("a dialog that closes and comes back with the same words is another dialog", () => {
  const view = new View(asking("ls")).press("o").change(WORKING).change(asking("ls")).pause();
  assert.deepEqual(view.press("1").actions, []);
});

Deno.test("a moved pointer and a reworded message leave the open dialog the same", () => {
  const moved = asking("ls", "Bash: ls");
  moved.screen.menu = menuFor("ls", 2);
  assert.equal(new View(asking("ls")).press("o").change(moved).press("1").actions.length, 1);
});

Deno.test("in the list, a opens a request that has changed in place of approving it", () => {
  for (const other of [asking("rm"), asking("ls", "another message")]) {
    const view = new View(asking("ls")).change(other).pause().press("a");
    assert.deepEqual([view.actions, view.state.page?.type], [[], "dialog"]);
  }
});

Deno.test("in the list, a carries the message and the dialog that were read", () => {
  const [action] = new View(asking("ls")).press("a").actions;
  assert.deepEqual(action, { ...chosen("allow", "ls"), seen: { message: "may I?", menu: menuFor("ls") } });
});

Deno.test("a on an agent that asks nothing approves nothing, nor a request that has only just appeared", () => {
  const view = new View(WORKING).press("a", "a", "1", ESC).change(asking("rm")).press("a");
  assert.deepEqual(view.actions, []);
  assert.equal(view.pause().press("a").actions.length, 1);
});

Deno.test("a key that is held down answers one dialog, and the next is answered after a pause", () => {
  for (const opening of [[], ["o"]]) {
    const view = new View(asking("ls")).press(...opening);
    for (let repeat = 0; repeat < 100; repeat++) {
      view.press("a").change({ now: view.state.now + 30, ...repeat > 20 && asking("rm") });
    }
    assert.equal(view.actions.length, 1);
    assert.equal(view.pause().press("a").actions.length, 2);
  }
});

Deno.test("after an answer the message and the dialog may go in either order, and the next request is no surprise", () => {
  for (const first of [{ agents: WORKING.agents }, { screen: WORKING.screen }]) {
    const view = new View(asking("ls")).press("a").change(first).change(WORKING).pause().change(asking("rm"));
    assert.equal(view.press("a").actions.length, 1);
    assert.equal(view.pause().press("a").actions.length, 2);
  }
});

Deno.test("the end of a command in a wide pane can be read on a narrow board", () => {
  const view = new View(asking(`echo ${"x".repeat(150)} && rm -rf build`)).press("o");
  assert.match(view.text, /rm -rf build\?/);
});

Deno.test("a dialog with many options opens on its question, and the pointer reaches those with no digit", () => {
  const options = Array.from({ length: 13 }, (_, n) => ({ key: String(n + 1), label: `choice ${n + 1}` }));
  const text = [..."earlier\n".repeat(30).split("\n"), "Which one?", ...options.map((o) => `${o.key}. ${o.label}`)];
  const view = new View({ ...asking("ls"), screen: { agent: "ada", text: text.join("\n"), menu: { options } } });
  assert.match(view.press("o").text, /Which one\?[^]*CHOOSE 1-11 of 13/);
  assert.match(view.press(...Array(13).fill(DOWN)).text, /▸13 +choice 13/);
  assert.deepEqual(view.press(ENTER).actions, [{ ...chosen({ option: "13" }, ""), seen: { menu: { options } } }]);
});
