// These screens are written, not captured: layouts of other versions, and cases that are hard to bring about.
import assert from "node:assert/strict";
import * as fc from "fast-check";
import { readScreen } from "../../../src/harnesses/gemini/screen.ts";
import { parseScreen } from "../../../src/panes/parse_screen.ts";
import { savedScreens } from "../../fixtures/screens/store.ts";

const read = (lines: string[], cursor?: { row: number; column: number }) =>
  readScreen(parseScreen({ text: `${lines.join("\n")}\n\n`, cursor }));
const options = (lines: string[]) =>
  read(lines).menu?.options.map(({ key, label, effect }) => [key, label, effect ?? []].flat().join(" "));
const dim = (text: string) => `\x1b[2m${text}\x1b[22m`;

const RULE = "─".repeat(70);
const CURSOR = "\x1b[7m \x1b[27m";
const PLACEHOLDER = " Type your message or @path/to/file";
const EMPTY = CURSOR + dim(PLACEHOLDER);
const LEFT = ` ${dim(PLACEHOLDER)}`;
const FOOTER = [" workspace     sandbox", " ~/work        no sandbox"];
const SPINNER = " ⠦ Thinking... (esc to cancel, 3s)";

const framed = (...lines: string[]) => [`╭${RULE}╮`, ...lines.map((line) => `│ ${line.padEnd(68)} │`), `╰${RULE}╯`];
const halfBlocks = (text: string) => ["▄".repeat(70), ` > ${text}`, "▀".repeat(70)];
const composer = (text: string, status = "") => ["", status, RULE, " Shift+Tab", ...halfBlocks(text), ...FOOTER];

const BOXES: Record<string, (text: string) => string[]> = {
  "half blocks": composer,
  "rules": (text) => ["", RULE, " Shift+Tab", RULE, ` > ${text}`, RULE, ...FOOTER],
  "shaded rows": (text) => ["", RULE, " Shift+Tab", "", `\x1b[48;5;240m > ${text}\x1b[49m`, "", ...FOOTER],
  "no footer": (text) => ["", ...halfBlocks(text)],
  "an older frame": (text) => ["", ...framed(`> ${text}`), "~/work   no sandbox"],
};
const CHOICES = ["Allow execution of [Shell]?", "", "● 1. Allow once", "  2. No, suggest changes (esc)"];
const REQUEST = framed("? Shell  ls", ...CHOICES);
const question = (...rows: string[]) =>
  framed("Answer Questions", "", ...rows, "", "Enter to select · ↑/↓ to navigate · Esc to cancel");

for (const [name, box] of Object.entries(BOXES)) {
  Deno.test(`gemini, ${name}: only the placeholder makes a box empty`, () => {
    assert.deepEqual(read(box(EMPTY)), { draft: "" });
    assert.deepEqual(read(box(LEFT)), { draft: "" });
    assert.deepEqual(read(box(`fix the 日本 build${CURSOR}`)), { draft: "fix the 日本 build" });
    assert.deepEqual(read(box("\x1b[7mx\x1b[27m")), { draft: "x" });
    assert.deepEqual(read(box(`  ${CURSOR}`)), { draft: " " });
    assert.deepEqual(read(box(`  Type your message${CURSOR}`)), { draft: "Type your message" });
    assert.deepEqual(read(box(dim("[Pasted Text: 9 lines]") + CURSOR)), { draft: "[Pasted Text: 9 lines]" });
    assert.deepEqual(read(box(`\x1b[38;2;131;148;150mgrey text${CURSOR}`)), { draft: "grey text" });
  });

  Deno.test(`gemini, ${name}: what an answer or a command's output quotes is neither a menu nor a turn`, () => {
    const quoted = [...REQUEST, ...composer(EMPTY, SPINNER), "Queued (press ↑ to edit):", "⠇ (esc to cancel, 2s)"];
    const answer = ["✦ It says:", ...quoted.map((line) => `  ${line}`), ""];
    const output = framed("✓  Shell muxbus peek", "", ...CHOICES);
    for (const above of [answer, output, ["✦ Pick:", "  ● 1. First", "    2. Second"]]) {
      for (const text of [EMPTY, LEFT]) assert.deepEqual(read([...above, ...box(text)]), { draft: "" });
      assert.deepEqual(read(above), {});
    }
  });

  Deno.test(`gemini, ${name}: a box that another program has written over or under is no box`, () => {
    assert.deepEqual(read([...box(EMPTY), "[1]+  Stopped", "$ "]), {});
    assert.deepEqual(read([...box(EMPTY), " one", " two", " three"]), {});
    assert.deepEqual(read(box(`0${PLACEHOLDER}`)), {});
    assert.deepEqual(read(box(EMPTY), { row: 0, column: 0 }), {});
    assert.deepEqual(options([...box(EMPTY), ...REQUEST]), ["1 Allow once allow", "2 No, suggest changes (esc) deny"]);
  });
}

Deno.test("gemini: an earlier prompt is no box, even while a command hides the real one", () => {
  assert.deepEqual(read([...halfBlocks("hello"), "✦ Hello."]), {});
  assert.deepEqual(read([...halfBlocks("/compress"), "", RULE, " Shift+Tab", ...FOOTER]), {});
  assert.deepEqual(read([...halfBlocks("/compress"), "", ...FOOTER]), {});
  assert.deepEqual(read([...halfBlocks("hello"), "", "  ✓  ReadFile notes.txt"]), {});
});

Deno.test("gemini: a box with no cursor is empty only if no shell can have the keyboard", () => {
  const panel = (header: string) => [`┌${RULE}┐`, `│ ${header} │`, `└${RULE}┘`];
  const help = "Close (Ctrl+B) | Kill (Ctrl+K) | List (Ctrl+L)";
  const headless = framed("⊷  Shell make", "output").slice(2);
  const cases: [above: string[], status: string, reading: object][] = [
    [framed(`⊷  Shell cat ${"(Shift+Tab to unfocus)".padStart(55)}`), "", { view: "an embedded shell" }],
    [panel(`1: cat (PID: 7) (Focused)  ${help}`), SPINNER, { view: "a background shell" }],
    [panel(`1: cat (PID: 7)  ${help}`), "", { draft: "" }],
    [panel("1: c (PID: 7) Close"), "", { view: "a background shell" }],
    [headless, "", {}],
    [headless, SPINNER, { draft: "", busy: true }],
    [[...headless, "✦ It is built."], "", { draft: "" }],
    [framed("Gemini CLI update available!"), "", { draft: "" }],
  ];
  for (const [above, status, reading] of cases) {
    assert.deepEqual(read([...above, ...composer(LEFT, status)]), reading, above.join("\n"));
  }
});

Deno.test("gemini: a running turn, a waiting command and a queued prompt are busy", () => {
  const busy = { draft: "", busy: true };
  for (const status of [SPINNER, "  Thinking... (esc to cancel, 1m 3s)", " ! Shell awaiting input (Tab to focus)"]) {
    assert.deepEqual(read(composer(EMPTY, status)), busy);
  }
  assert.deepEqual(read(["✦ Done.", `  ${dim("Queued (press ↑ to edit):")}`, "    next", ...composer(EMPTY)]), {
    ...busy,
    queued: true,
  });
});

Deno.test("gemini: a request is read beside a scrollbar, without its top, and in an older release's words", () => {
  const expected = ["1 Allow once allow", "2 No, suggest changes (esc) deny"];
  assert.deepEqual(options(REQUEST.map((row) => `${row}█`)), expected);
  assert.deepEqual(options([...REQUEST, ...composer(LEFT)]), expected);
  assert.deepEqual(options(REQUEST.slice(2)), expected);
  assert.deepEqual(
    options(framed("Allow execution of: 'ls'?", "", "● 1. Yes, allow once", "  2. Yes, allow always ...")),
    [
      "1 Yes, allow once allow",
      "2 Yes, allow always ... widen",
    ],
  );
});

Deno.test("gemini: a request whose top is hidden is not taken for an empty box", () => {
  assert.equal(read([...REQUEST.slice(2), ...composer(LEFT)]).draft, undefined);
});

Deno.test("gemini: nothing that the model writes in a question is an approval", () => {
  assert.deepEqual(options(question("May I?", "", "● 1.  Allow once", "  2.  Yes, manually accept edits")), [
    "1 Allow once",
    "2 Yes, manually accept edits",
    "3 Cancel (Esc) deny",
  ]);
  const text = framed(
    "Answer Questions",
    "",
    "● 1. Allow once",
    "",
    "> Enter your response",
    "",
    "",
    "Enter to submit · Esc",
  );
  assert.deepEqual(options(text), ["1 Cancel (Esc) deny"]);
});

Deno.test("gemini: Done is reached while it is out of sight, and takes no hidden row's number", () => {
  const { menu } = read(question("Which?", "", "▲", "  1. [x] Red", "● 2. [ ] Blue", "  3. [ ] Green", "▼"));
  assert.deepEqual(menu!.options.map(({ key, keys, checked }) => [key, keys!.join(" "), checked]), [
    ["1", "up enter", true],
    ["2", "enter", false],
    ["3", "down enter", false],
    ["7", "up up enter", undefined],
    ["8", "ctrl+o", undefined],
    ["9", "escape", undefined],
  ]);
});

Deno.test("gemini: a dialog's question is the same wherever the pointer is", () => {
  for (const scene of ["shell-menu", "edit-menu"]) {
    const [first, moved] = [scene, `${scene}-moved`].map((name) => {
      const { capture } = savedScreens().find((saved) =>
        saved.agent === "gemini" && saved.scene === name && saved.size === "80x24"
      )!;
      return readScreen(parseScreen(capture)).menu!.question!;
    });
    assert.match(first!, /(made|notes)\.txt/);
    assert.equal(moved, first);
  }
});

Deno.test("gemini: no screen of another agent shows a box or an approval", () => {
  for (const { agent, scene, capture } of savedScreens().filter(({ agent }) => agent !== "gemini")) {
    const { draft, menu } = readScreen(parseScreen({ text: capture.text }));
    assert.deepEqual([draft, menu], [undefined, undefined], `${agent} ${scene}`);
  }
});

Deno.test("gemini: any lines in the box are its draft, whatever an answer shows above", () => {
  const word = fc.oneof(fc.stringMatching(/^[!-~]{1,8}$/), fc.constantFrom("1.", "●", ">", "▀▀▀", "───", "│", "日本"));
  const lines = fc.array(fc.array(word, { minLength: 1, maxLength: 5 }).map((words) => words.join(" ")), {
    minLength: 1,
  });
  fc.assert(
    fc.property(lines, lines, fc.constantFrom(CURSOR, ""), (answer, draft, cursor) => {
      const rows = [`✦ ${answer.join("\n  ")}`, ...composer(draft.join("\n   ") + cursor)];
      assert.deepEqual(read(rows), { draft: draft.join("\n") });
    }),
    { seed: 9, numRuns: 300 },
  );
});
