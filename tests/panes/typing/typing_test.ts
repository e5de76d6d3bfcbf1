import assert from "node:assert/strict";
import { answerMenu } from "../../../src/panes/typing/answer_menu.ts";
import { typeable, typeText } from "../../../src/panes/typing/typing.ts";
import { MAX_LINE } from "../../../src/platform/limits.ts";
import { processRef } from "../../../src/platform/process/processes.ts";
import { FakeAgent } from "../fake_agent_driver.ts";
import { onTmux } from "../rig.ts";

const SUBMITTED = { outcome: "submitted" };
const pasted = (text: string) => `\x1b[200~${text}\x1b[201~`;

Deno.test("control characters are removed, and tabs and line ends stay", () => {
  assert.equal(typeable("a\x1b[201~\x03\x00\x7f\x9bb\tc\r\nd\re\n👩‍💻"), "a[201~b\tc\nd\ne\n👩‍💻");
});

onTmux("text arrives byte for byte, once, as one prompt", async ({ agent, send, tmux }) => {
  const target = await agent({ suggestion: 'Try "fix the build"' });
  const texts = [
    "ends in ;",
    "-n --flag",
    "C-c",
    `'a' "b" $HOME \\ #{pid} \\;`,
    "日本語 🙂 é",
    "1. one\n2. two\n\n\tindented",
    "a line of text\n".repeat(7000),
    "x".repeat(MAX_LINE),
  ];
  for (const text of texts) assert.deepEqual(await send(target.pane, text), SUBMITTED, text.slice(0, 20));
  await assert.rejects(send(target.pane, "x".repeat(MAX_LINE + 1)), { code: "too_large" });
  assert.deepEqual(target.prompts, texts);
  assert.equal(await tmux.run("list-buffers"), "");
});

onTmux("Enter for a command waits until an outdated list of commands has gone", async ({ agent, send }) => {
  const target = await agent({ staleCommandsMs: 280 });
  for (const text of ["/stats", "/model pro"]) assert.deepEqual(await send(target.pane, text), SUBMITTED);
  assert.deepEqual(target.prompts, ["/stats", "/model pro"]);
});

onTmux("a command that Enter only completes to another is not submitted", async ({ agent, send }) => {
  const target = await agent({ completion: "/review" });
  assert.equal((await send(target.pane, "/rev")).outcome, "unconfirmed");
  assert.equal(await target.received(), `${pasted("/rev")}\r`);
});

onTmux("60 concurrent sends to 6 panes each become their own prompt", async ({ agent, send }) => {
  const agents = await Promise.all(Array.from({ length: 6 }, () => agent()));
  const texts = (pane: string) => Array.from({ length: 10 }, (_, n) => `message ${n}\nfor ${pane};`);
  const results = await Promise.all(agents.flatMap(({ pane }) => texts(pane).map((text) => send(pane, text))));
  assert.deepEqual(results, Array(60).fill(SUBMITTED));
  for (const { pane, prompts } of agents) assert.deepEqual(prompts, texts(pane));
});

onTmux("copy mode and synchronized panes change nothing", async ({ agent, send, bus, tmux }) => {
  const target = await agent();
  const neighbour = new FakeAgent(bus, tmux);
  await neighbour.attach(await tmux.newPane(neighbour.line, { target: target.pane }));
  await tmux.run("set-option", "-w", "-t", target.pane, "synchronize-panes", "on");
  await tmux.run("copy-mode", "-t", target.pane);
  assert.deepEqual(await send(target.pane, "one\ntwo"), SUBMITTED);
  assert.deepEqual(target.prompts, ["one\ntwo"]);
  assert.equal(await neighbour.received(), "");
});

onTmux("a dropped Enter is pressed again, and the text is not typed again", async ({ agent, send }) => {
  const target = await agent({ dropEnters: 1 });
  assert.deepEqual(await send(target.pane, "hello"), SUBMITTED);
  assert.equal(await target.received(), `${pasted("hello")}\r\r`);
  assert.deepEqual(target.prompts, ["hello"]);
});

onTmux("text that no Enter submits is reported as such", async ({ agent, send }) => {
  const target = await agent({ dropEnters: 99 });
  assert.equal((await send(target.pane, "hello")).outcome, "unsubmitted");
  assert.equal(await target.received(), `${pasted("hello")}\r\r\r`);
});

onTmux("a program that stands still past the last Enter is still seen to take the text", async ({ agent, send }) => {
  const target = await agent({ stallMs: 6500 });
  assert.deepEqual(await send(target.pane, "hello"), SUBMITTED);
  assert.equal(target.prompts[0], "hello");
});

onTmux("the dialog of a command gets no Enter, though the program is slow to open it", async ({ agent, send }) => {
  const target = await agent({ stallMs: 2000, menuOnSubmit: ["Yes", "No"] });
  assert.deepEqual(await send(target.pane, "/model"), SUBMITTED);
  assert.equal(await target.received(), `${pasted("/model")}\r`);
});

onTmux("a menu that opens after the paste gets no Enter, even with force", async ({ agent, send }) => {
  const target = await agent({ menuOnPaste: ["Yes", "No"] });
  assert.equal((await send(target.pane, "hello", { force: true })).outcome, "unsubmitted");
  assert.equal(await target.received(), pasted("hello"));
});

onTmux("a menu that the prompt opens gets no second Enter", async ({ agent, send }) => {
  const target = await agent({ menuOnSubmit: ["Yes", "No"] });
  assert.deepEqual(await send(target.pane, "hello"), SUBMITTED);
  assert.equal(await target.received(), `${pasted("hello")}\r`);
});

onTmux("an agent that exits after the paste leaves its shell no Enter", async ({ bus, tmux, send }) => {
  const target = new FakeAgent(bus, tmux, { exitOnPaste: true });
  await tmux.type(tmux.pane, target.line);
  await target.attach(tmux.pane);
  const result = await send(tmux.pane, "hello");
  assert.match(JSON.stringify(result), /"unsubmitted".*at a shell/);
});

onTmux("without Enter the text stays in the box, where it is a draft", async ({ agent, send }) => {
  const target = await agent();
  assert.deepEqual(await send(target.pane, "half", { noEnter: true }), { outcome: "typed" });
  assert.equal((await send(target.pane, "other")).outcome, "refused");
  assert.deepEqual(await send(target.pane, " done", { force: true }), SUBMITTED);
  assert.deepEqual(target.prompts, ["half done"]);
});

onTmux("a program with no known input box gets one Enter, and no claim of submission", async ({ agent, send, env }) => {
  const target = await agent({ plain: true });
  assert.match(JSON.stringify(await send(target.pane, "hello")), /"not_foreground".*not known to be an agent/);
  const readAgent = () => ({ state: "idle", process: processRef(target.pid, env) });
  assert.deepEqual(await send(target.pane, "hello", { readAgent }), { outcome: "entered" });
  assert.equal(await target.received(), `${pasted("hello")}\r`);
});

onTmux("an agent under a wrapper script is not taken for a shell", async ({ bus, tmux, send }) => {
  const target = new FakeAgent(bus, tmux);
  await target.attach(await tmux.newWindow(`${target.line}; sleep 60`));
  assert.equal(await tmux.run("display-message", "-p", "-t", target.pane, "#{pane_current_command}"), "sh");
  assert.deepEqual(await send(target.pane, "hello"), SUBMITTED);
});

onTmux("the callback runs before the first byte and can call the typing off", async ({ agent, send }) => {
  const target = await agent();
  assert.deepEqual(await send(target.pane, "no", { beforeTyping: () => false }), { outcome: "cancelled" });
  const beforeTyping = async () => await target.received() === "";
  assert.deepEqual(await send(target.pane, "yes", { beforeTyping }), SUBMITTED);
  assert.deepEqual(target.prompts, ["yes"]);
});

onTmux("a sender waits for the pane, also under a ref with no instance", async ({ agent, send, ref, sender }) => {
  const target = await agent();
  let second;
  await send(target.pane, "first", {
    async beforeTyping() {
      second = await typeText({ ...ref(target.pane), instance: "" }, "second", { ...sender, lockWaitMs: 20 });
      return true;
    },
  });
  assert.match(JSON.stringify(second), /"code":"busy"/);
  assert.deepEqual(target.prompts, ["first"]);
});

onTmux("two approvals at once answer a menu once, also in copy mode", async ({ agent, ref, sender, tmux }) => {
  const target = await agent({ menu: ["Yes", "No"] });
  await tmux.run("copy-mode", "-t", target.pane);
  const options = { ...sender, readAgent: () => ({ state: "blocked" }) };
  const approve = () => answerMenu(ref(target.pane), { option: "2" }, options).catch(({ code }) => code);
  const results = await Promise.all([approve(), approve()]);
  assert.deepEqual(new Set(results), new Set([{ outcome: "answered", asksAgain: false, denied: true }, "no_menu"]));
  assert.equal(await target.received(), "2");
});

onTmux("the second of two approvals at once does not answer the next dialog", async ({ agent, ref, sender }) => {
  const target = await agent({ menu: ["Yes", "No"], nextMenu: ["Yes, delete it", "No"] });
  const options = { ...sender, readAgent: () => ({ state: "blocked" }) };
  const approve = () =>
    answerMenu(ref(target.pane), "allow", options).then(({ outcome }) => outcome, ({ code }) => code);
  assert.deepEqual((await Promise.all([approve(), approve()])).sort(), ["answered", "not_chosen"]);
  assert.equal(await target.received(), "1");
});

onTmux("a person's keys beside the pasted text hold Enter back", async ({ agent, send }) => {
  const target = await agent();
  for (const text of ["the build", "a text that is shown as a note!\n".repeat(9)]) {
    for (const scene of [{ typedOnPaste: "rm " }, { typedOnPaste: "!" }, { typedAfterPaste: "no" }]) {
      await target.show(scene);
      assert.match(JSON.stringify(await send(target.pane, text)), /"unsubmitted".*somebody else/);
    }
  }
  assert.deepEqual(target.prompts, []);
});

onTmux("text that an input box does not show gets no Enter", async ({ agent, send }) => {
  const target = await agent({ dropPastes: true });
  assert.equal((await send(target.pane, "hello")).outcome, "unconfirmed");
  assert.equal(await target.received(), pasted("hello"));
});
