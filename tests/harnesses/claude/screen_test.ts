// These screens are written, not captured: layouts of other releases, and cases that are hard to bring about.
import assert from "node:assert/strict";
import * as fc from "fast-check";
import { readScreen } from "../../../src/harnesses/claude/screen.ts";
import type { Cursor } from "../../../src/harnesses/screen.ts";
import { parseScreen } from "../../../src/panes/parse_screen.ts";
import { savedScreens } from "../../fixtures/screens/store.ts";

const read = (lines: string[], cursor?: Cursor) => readScreen(parseScreen({ text: `${lines.join("\n")}\n\n`, cursor }));
const options = (lines: string[]) =>
  read(lines).menu?.options.map(({ key, label, effect = "" }) => `${key} ${label} ${effect}`.trim());
const dim = (text: string) => `\x1b[2m${text}\x1b[22m`;
const caret = (char = " ") => `\x1b[7m${char}\x1b[27m`;

const RULE = "─".repeat(40);
const MODE = "  ⏸ manual mode on";
const box = (text: string, footer = [MODE]) => [RULE, `❯\u00a0${text}`, RULE, ...footer];
const BOXES: Record<string, (text: string) => string[]> = {
  "today's box": box,
  "a box with no mode row": (text) => box(text, ["  ? for shortcuts"]),
  "a box with a title": (text) => [`${RULE} builder ──`, `> ${text}`, RULE, "  ? for shortcuts"],
  "a framed box": (text) => [`╭${RULE}╮`, `│ > ${text}   │`, `╰${RULE}╯`, "  ? for shortcuts"],
};
const DIALOG = [RULE, " Bash command", " Do you want to proceed?", " ❯ 1. Yes", "   2. No", "", " Esc to cancel"];
const PLAN = [RULE, " Would you like to proceed?", " ❯ 1. Yes, and auto-accept edits"]
  .concat("   2. Yes, and manually approve edits", "   3. No, keep planning");
const captures = (own: boolean) => savedScreens().filter(({ agent }) => (agent === "claude") === own);

for (const [name, box] of Object.entries(BOXES)) {
  Deno.test(`${name}: typed text is a draft, and a suggestion is not`, () => {
    assert.deepEqual(read(box("")), { draft: "" });
    assert.deepEqual(read(box("fix the 日本 build")), { draft: "fix the 日本 build" });
    assert.deepEqual(read(box(dim("Try something"))), { draft: "" });
    assert.deepEqual(read(box(`${caret("T")}\x1b[38;5;244mry something\x1b[39m`)), { draft: "" });
    assert.deepEqual(read(box(caret("x"))), { draft: "x" });
    assert.deepEqual(read(box(dim("[Pasted text #1]"))), { draft: "[Pasted text #1]" });
  });

  Deno.test(`${name}: a list or an old dialog above it is no menu, and a dialog below it is`, () => {
    for (const above of [["● 1. First", "  2. Second"], ["❯ 1. an earlier", "  2. prompt"], DIALOG]) {
      assert.deepEqual(read([...above, "", ...box("")]), { draft: "" }, above.join("\n"));
    }
    assert.deepEqual(options([...box("earlier"), ...DIALOG]), ["1 Yes allow", "2 No deny"]);
  });
}

Deno.test("blanks, newlines and an image are a draft", () => {
  assert.deepEqual(read(box(`  ${caret()}`)), { draft: "  " });
  assert.deepEqual(read(box(""), { row: 1, column: 3 }), { draft: " " });
  assert.deepEqual(read([RULE, "❯\u00a0", "", RULE, MODE]), { draft: "\n" });
  assert.deepEqual(read(box("[Image #1]")), { draft: "[Image #1]" });
});

Deno.test("without colours, the footer tells a suggestion from a draft", () => {
  assert.deepEqual(read(box(`${caret("r")}un it`, [`${MODE} · ? for shortcuts`])), { draft: "" });
  assert.deepEqual(read(box(`${caret("r")}un it`)), { draft: "run it" });
  assert.deepEqual(read(box(`run it${caret()}`, [`${MODE} · ? for shortcuts`])), { draft: "run it" });
});

Deno.test("status lines, notices, modes and running subagents leave the box in use", () => {
  for (
    const footer of [
      ["  main $", `  ${RULE}`, "  ❯ 1. odd", `  ${caret("powerline")}`, MODE],
      ["  ⏵⏵ accept edits on (shift+tab to cycle)", "      Update available"],
      ["  -- INSERT -- ⏵⏵ bypass permissions on"],
      ["  ⚠ Usage limit reached", "    Continuing automatically at 3pm · esc to cancel", MODE],
      [`${MODE} · ↓ to manage`, "", "  ● main", "  ◯ Explore  look around"],
    ]
  ) assert.deepEqual(read(box("", footer)), { draft: "" }, footer.join("\n"));
});

Deno.test("an empty box with an unknown footer needs the cursor", () => {
  const footer = ["  something new"];
  assert.deepEqual(read(box("", footer)), {});
  assert.deepEqual(read(box(caret(), footer)), { draft: "" });
  assert.deepEqual(read(box("", footer), { row: 1, column: 2 }), { draft: "" });
  assert.deepEqual(read([RULE, `❯ ${caret()}`, RULE, ...footer]), {}, "a field that is only drawn like the box");
});

Deno.test("a box or a dialog that was left behind is neither", () => {
  for (const left of [box(caret()), DIALOG]) {
    for (const below of ["$ ", "❯ ", "~", "Discard this hunk [y,n]?"]) assert.deepEqual(read([...left, below]), {});
  }
  assert.deepEqual(read(box(caret()), { row: 4, column: 0 }), {});
});

Deno.test("a subagent's box and the session list's are views, whatever they hold", () => {
  const subagent = { view: "a subagent's conversation" };
  assert.deepEqual(read(box(dim("Message @Explore…"))), subagent);
  assert.deepEqual(read(box(`hi${caret()}`, [MODE, "  ◯ main", "  ● Explore"])), subagent);
  const sessions = { view: "the list of sessions" };
  assert.deepEqual(read([RULE, `❯ ${dim("describe a task for a new session")}`, RULE, "  ? for shortcuts"]), sessions);
  assert.deepEqual(read([RULE, "❯ hi", RULE, "  enter to create"]), sessions);
});

Deno.test("a highlighted item in the footer has the keyboard, even where its hint is cut off", () => {
  assert.deepEqual(read(box("", [`${MODE} · ${caret("1 shell")}`])), { view: "a selection in the footer" });
});

Deno.test("Submit does not take the number of an option that a small pane hides", () => {
  const rows = ["  ❯ 1. [ ] A", "  ↓ 2. [✔] B", "       Submit", " ↑ 6 more lines · +2 more options"];
  assert.deepEqual(options([RULE, "  Ask · Go", ...rows]), ["1 A", "2 B", "5 Submit", "6 Cancel (esc) deny"]);
});

Deno.test("a running turn is seen, and an answer that quotes one is not", () => {
  const status = "✻ Thinking… (esc to interrupt)";
  assert.deepEqual(read([status, ...box("")]), { draft: "", busy: true });
  assert.deepEqual(read(["● It says:", `  ${status}`, ...box("")]), { draft: "" });
});

Deno.test("a numbered list is no menu, in plain output or in a draft", () => {
  assert.deepEqual(read(["● 1. First", "  2. Second"]), {});
  assert.deepEqual(read([RULE, "❯\u00a01. one", "  2. two", RULE]), { draft: "1. one\n2. two" });
});

Deno.test("descriptions, their own lists and a rule between the options are no options", () => {
  const question = [RULE, "Which?", "❯ 1. Red", dim("     2. warm"), "  2. Blue", RULE, "  3. Chat", "Enter to select"];
  assert.deepEqual(options(question), ["1 Red", "2 Blue", "3 Chat"]);
});

Deno.test("a dialog without numbers is a menu all the same", () => {
  const dialog = [RULE, "  Go on?", "", "    Yes", "  ❯ No", "", "  Not answered yet · ↑/↓ to choose · esc to decline"];
  assert.deepEqual(read(dialog).menu?.options.map(({ label, keys }) => [label, keys]), [
    ["Yes", ["up", "enter"]],
    ["No", ["enter"]],
  ]);
  assert.deepEqual(options([RULE, " Your name?", " Enter to confirm · Esc to cancel"]), []);
});

Deno.test("the narrowest yes to a plan is the one that keeps asking", () => {
  assert.deepEqual(read(PLAN).menu?.options.map(({ effect }) => effect), ["widen", "allow", "deny"]);
});

Deno.test("a question that the model words like a request grants nothing", () => {
  for (const words of ["Do you want to proceed?", "Would you like to proceed?", " Would you like to proceed?"]) {
    const question = [`  ${words}`, "  ❯ 1. Yes", "    2. No", "", "  ↑/↓ to navigate · enter to select"];
    assert.deepEqual(options([RULE, "  Ask · Go", ...question]), ["1 Yes", "2 No", "3 Cancel (esc) deny"]);
    assert.deepEqual(options(question), ["1 Yes", "2 No"]);
  }
});

Deno.test("a quoted screen has no box and nothing to allow", () => {
  const texts = captures(true).map(({ capture }) => capture.text.trimEnd().split("\n"));
  for (const lines of [...texts, DIALOG, PLAN]) {
    const quoted = ["● It shows:", ...lines.map((line) => `  ${line}`)];
    for (const below of [[], [RULE, "  Showing detailed transcript"]]) {
      const { draft, menu } = read([...quoted, ...below]);
      assert.equal(draft, undefined, quoted.join("\n"));
      assert.ok(!menu?.options.some(({ effect }) => effect === "allow"), quoted.join("\n"));
    }
  }
});

Deno.test("every captured screen is read alike without the terminal's cursor", () => {
  for (const { scene, capture } of captures(true)) {
    assert.deepEqual(readScreen(parseScreen({ text: capture.text })), readScreen(parseScreen(capture)), scene);
  }
});

Deno.test("no other agent's screen shows the box", () => {
  for (const { agent, scene, capture } of captures(false)) {
    for (const cursor of [capture.cursor, undefined]) {
      assert.equal(readScreen(parseScreen({ ...capture, cursor })).draft, undefined, `${agent} ${scene}`);
    }
  }
});

Deno.test("any words in the box are the draft, whatever stands above", () => {
  const word = fc.oneof(fc.stringMatching(/^[!-~]{1,8}$/), fc.constantFrom("1.", "Yes", "日本", "❯", "esc"));
  const line = fc.array(word, { minLength: 1, maxLength: 5 }).map((words) => words.join(" "));
  fc.assert(
    fc.property(fc.array(line), line, (above, draft) => assert.deepEqual(read([...above, ...box(draft)]), { draft })),
    { seed: 9, numRuns: 200 },
  );
});
