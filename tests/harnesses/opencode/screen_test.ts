// These screens are written, not captured: other themes and releases, and cases that are hard to bring about.
import assert from "node:assert/strict";
import { readScreen } from "../../../src/harnesses/opencode/screen.ts";
import type { Cursor } from "../../../src/harnesses/screen.ts";
import { parseScreen } from "../../../src/panes/parse_screen.ts";
import { savedScreens } from "../../fixtures/screens/store.ts";

const read = (lines: string[], cursor?: Cursor) => readScreen(parseScreen({ text: `${lines.join("\n")}\n\n`, cursor }));
const keysOf = (lines: string[]) => read(lines).menu?.options.map(({ keys }) => keys?.join(" "));
const ink = (colour: string) => (text: string) => `\x1b[38;2;${colour}m${text}\x1b[39m`;
const on = (colour: string, text: string) => `\x1b[48;2;${colour}m${text}\x1b[49m`;
const barred = (...lines: string[]) => lines.map((line) => `  ┃${line && "  "}${line}`);

const DARK = { text: ink("238;238;238"), muted: ink("128;128;128") };
const THEMES = {
  "dark": DARK,
  "light": { text: ink("26;26;26"), muted: ink("138;138;138") },
  "grey text": { text: ink("131;148;150"), muted: ink("88;110;117") },
  "blue hints": { text: ink("248;248;242"), muted: ink("98;114;164") },
};
const EDGE = `  ╹${"▀".repeat(50)}`;
const FOOTER = "   ~/work      ctrl+p commands";
const HINT = 'Ask anything… "Fix broken tests"';

function box(draft: string[], { text, muted } = DARK, label = `Build ${muted("·")} ${text("Model")}`): string[] {
  return [...barred("", ...draft, "", label), EDGE, FOOTER];
}

const WARNING = "245;167;66";
const request = (buttons: string, title = "Permission required") =>
  barred("", `${ink(WARNING)("△")} ${title}`, "  # Shell command", "", "$ ls", "", `${buttons}  ⇆ select`, "");
const REQUEST = request(` Allow once  ${on(WARNING, " Allow always ")}  Reject `);
const question = (...rows: string[]) =>
  barred("", "Go on?", "", ...rows, "", `↑↓ select  enter submit  esc ${DARK.muted("dismiss")}`, "");
const QUESTION = question(`${on("30;30;30", "1.")} Yes`, `${DARK.muted("2.")} No`);

for (const [name, theme] of Object.entries(THEMES)) {
  const { text, muted } = theme;
  Deno.test(`${name}: typed text is a draft, and the placeholder is not`, () => {
    assert.deepEqual(read(box([""], theme)), { draft: "" });
    assert.deepEqual(read(box([muted(HINT)], theme)), { draft: "" });
    for (const draft of ["fix the 日本 build", HINT, "x"]) assert.deepEqual(read(box([text(draft)], theme)), { draft });
    assert.deepEqual(read(box([muted("[Pasted ~3 lines]")], theme)), { draft: "[Pasted ~3 lines]" });
    assert.deepEqual(read(box([on(WARNING, "[Image 1]")], theme)), { draft: "[Image 1]" });
  });

  Deno.test(`${name}: a pending leader key takes the keyboard`, () => {
    assert.deepEqual(read(box([""], theme, `Build ${muted("· Model")}`)), { view: "a pending leader key" });
  });
}

Deno.test("blanks and empty lines are a draft", () => {
  assert.deepEqual(read(box([`${DARK.text(" ")}   `])), { draft: " " });
  assert.deepEqual(read(box([""]), { row: 1, column: 6 }), { draft: " " });
  assert.deepEqual(read(box(["", ""])), { draft: "\n" });
});

Deno.test("an older label, a wrapped one and a box with no lower edge are read", () => {
  assert.deepEqual(read(box(["hello"], DARK, "Build  Some Model")), { draft: "hello" });
  const wrapped = barred("", "", "", `Buil${DARK.muted("·")}${DARK.text("Some Model")} Pro`, "d               vider");
  assert.deepEqual(read([...wrapped, EDGE, FOOTER]), { draft: "" });
  assert.deepEqual(read(box([""]).map((row) => row === EDGE ? "" : row)), { draft: "" });
});

Deno.test("wide characters do not pull the sidebar into a draft", () => {
  const row = ` ${on("10;10;10", " ")}┃${on("30;30;30", `  ${"日".repeat(24)}`)}${on("10;10;10", "    ")}Context`;
  assert.deepEqual(read(box([""]).with(1, row)), { draft: "日".repeat(24) });
});

Deno.test("a box without the keyboard is no box", () => {
  const shaded = box([""], { text: ink("98;98;98"), muted: ink("53;53;53") }).map((row) => on("12;12;12", row));
  assert.deepEqual(read(shaded), {});
  assert.deepEqual(read(["", ...box([""])], { row: 0, column: 14 }), {});
  assert.deepEqual(read([...box([""]), "$ sleep 6"]), {});
  assert.deepEqual(read(box([""]).slice(0, -1)), {});
});

Deno.test("what an answer quotes above the box counts for nothing", () => {
  const quotes = [REQUEST, QUESTION, box(["earlier"]), ["  1. First", "  2. Second"], ["   ■■■⬝⬝⬝⬝⬝  esc interrupt"]];
  for (const quote of [...quotes, ["     Commands      esc", "     Search"]]) {
    assert.deepEqual(read([...quote, "", ...box([""])]), { draft: "" }, quote.join("\n"));
  }
});

Deno.test("a quoted box or request is not read where the real box is away", () => {
  const subagent = barred("", "General (1 of 1) 20 (0%) · $0.00   Parent up  Prev left  Next right", "");
  for (const quote of [REQUEST, box([""])]) {
    assert.deepEqual(read([...quote, "", ...subagent]), { view: "a subagent's session" });
    assert.deepEqual(read([...quote, "~", '"notes.md" 9L']), {});
  }
});

Deno.test("a question is read with its options, also under a list or an old box", () => {
  for (const above of [["  1. a list", "  2. in an answer"], box(["earlier"])]) {
    const { menu } = read([...above, "", ...QUESTION]);
    assert.equal(menu?.question, "Go on?");
    assert.deepEqual(menu.options.map(({ key, label }) => `${key} ${label}`), ["1 Yes", "2 No", "3 Dismiss (Esc)"]);
  }
});

Deno.test("a wrapped label is whole, and a description is neither label nor option", () => {
  const { text, muted } = DARK;
  const rows = [`1. ${text("A long")}`, `   ${text("label")}`, `   ${muted("2. of a kind")}`, `2. ${text("No")} ✓`];
  assert.deepEqual(read(question(...rows)).menu?.options.slice(0, -1).map(({ label }) => label), [
    "A long label",
    "No",
  ]);
});

Deno.test("buttons are reached from the selected one", () => {
  assert.deepEqual(keysOf(REQUEST), ["left enter", "enter", "right enter"]);
  const tinted = request(`${on("40;40;40", " Confirm ")} ${on(WARNING, " Cancel ")}`, "Always allow");
  assert.deepEqual(keysOf(tinted), ["left enter", "enter"]);
});

Deno.test("a pointer that cannot be seen is not guessed", () => {
  const twice = `${on(WARNING, " Allow once ")}  Allow always  ${on(WARNING, " Reject ")}`;
  for (const buttons of [" Allow once   Allow always   Reject ", twice]) {
    assert.deepEqual(keysOf(request(buttons)), [undefined, undefined, undefined]);
  }
  assert.deepEqual(keysOf(question("1. Yes", "2. No")), [undefined, undefined, "escape"]);
});

Deno.test("an editor's status line is not that of --mini", () => {
  const status = (badge: string, rest: string) => ["text", "", "", "", `${on("40;40;40", ` ${badge} `)}${rest}`];
  assert.deepEqual(read(status("BUILD", "     ctrl+p cmd")), { draft: "" });
  assert.deepEqual(read(status("BUILD", "")), { draft: "" });
  assert.deepEqual(read(status("NORMAL", " prompt.md     1:1")), {});
});

Deno.test("every captured screen is read the same with no cursor, as herdr gives none", () => {
  for (const { scene, size, capture } of savedScreens().filter(({ agent }) => agent === "opencode")) {
    const [withCursor, without] = [capture, { text: capture.text }].map((each) => readScreen(parseScreen(each)));
    assert.deepEqual(without, withCursor, `${scene} at ${size}`);
  }
});

Deno.test("no other agent's screen shows opencode's box or options", () => {
  for (const { agent, scene, capture } of savedScreens().filter(({ agent }) => agent !== "opencode")) {
    const { draft, menu } = readScreen(parseScreen({ text: capture.text }));
    assert.deepEqual([draft, menu?.options ?? []], [undefined, []], `${agent} ${scene}`);
  }
});
