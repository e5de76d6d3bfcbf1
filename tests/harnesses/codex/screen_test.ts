// These screens are written, not captured: older layouts, and cases that are hard to bring about.
import assert from "node:assert/strict";
import { readScreen } from "../../../src/harnesses/codex/screen.ts";
import type { Cursor } from "../../../src/harnesses/screen.ts";
import { parseScreen } from "../../../src/panes/parse_screen.ts";
import { savedScreens } from "../../fixtures/screens/store.ts";

const read = (lines: string[], cursor?: Cursor) =>
  readScreen(parseScreen({ text: `${lines.join("\n")}\n\n\n`, cursor }));
const choices = (lines: string[]) =>
  read(lines).menu?.options.map(({ key, label, effect }) => [key, label, effect].join(" ").trim());
const styled = (codes: string) => (text: string) => `\x1b[${codes}m${text}\x1b[0m`;
const [dim, inverse, coloured] = [styled("2"), styled("7"), styled("38;5;223")];

const RULE = "─".repeat(40);
const EMPTY = dim("Ask Codex to do anything");
const STATUS = `  ${coloured("some-model")} · ${coloured("~/work")}`;
const HINTS = "  ← for agents · ? for shortcuts";
const ruled = (text: string, footer = [STATUS, HINTS]) => [RULE, `› ${text}`, RULE, ...footer];
const bare = (text: string, footer = [STATUS, HINTS]) => ["", `› ${text}`, "", ...footer];
const older = (text: string) => bare(text, ["  ? for shortcuts      100% context left"]);

const CONFIRM = "  Press enter to confirm or esc to cancel";
const APPROVAL = [
  "  Would you like to run the following command?",
  "",
  "  $ ls",
  "",
  "› 1. Yes, proceed (y)",
  "  2. No, and tell Codex what to do differently (esc)",
  "",
  CONFIRM,
];
const FLOATING = ["  Delete this session?", "", "› 1. No", "  2. Yes", "", "  enter select · esc back"];
const FOLDED = ["• Queued follow-up inputs", "  ? 1 question", "    shift+← to answer"];
const quoted = (lines: string[]) => lines.map((line) => `  ${line}`);

for (const [name, box] of Object.entries({ ruled, bare, older })) {
  Deno.test(`${name}: typed text is a draft, and the placeholder is not`, () => {
    assert.deepEqual(read(box(EMPTY)), { draft: "" });
    for (const draft of ["fix the 日本 build", "Ask Codex to do anything", "⠁⠂"]) {
      assert.deepEqual(read(box(draft)), { draft });
    }
    assert.deepEqual(read(box(inverse("x"))), { draft: "x" });
    assert.deepEqual(read(box(dim("[Pasted text #1]"))), { draft: "[Pasted text #1]" });
    assert.deepEqual(read(box(coloured("[Image #1]"))), { draft: "[Image #1]" });
  });

  Deno.test(`${name}: what an answer quotes is no menu and no running turn`, () => {
    const status = ["◦ Working (2s • esc to interrupt)"];
    for (const above of [["1. First", "2. Second"], APPROVAL, FLOATING, FOLDED, status]) {
      assert.deepEqual(read(["• It says:", ...quoted(above), "", ...box(EMPTY)]), { draft: "" }, above.join("\n"));
      assert.deepEqual(read([...above, "", ...box(EMPTY)]), { draft: "" }, above.join("\n"));
    }
  });

  Deno.test(`${name}: a draft that quotes a dialog is a draft`, () => {
    const [top, first, ...rest] = box("look:");
    const { menu, draft } = read([top!, first!, ...quoted(APPROVAL), ...rest]);
    assert.equal(menu, undefined);
    assert.match(draft!, /^look:\nWould you[^]*cancel$/);
  });

  Deno.test(`${name}: a box that is quoted, left over, dimmed or without the cursor takes no text`, () => {
    assert.equal(read(["• It shows:", ...quoted(box(EMPTY))]).draft, undefined);
    for (const output of ["$ ", "  indented output", ":"]) assert.equal(read([...box(EMPTY), output]).draft, undefined);
    assert.equal(read(box(EMPTY).map((line) => line.replace("›", dim("›")))).draft, undefined);
    assert.equal(read(box(EMPTY), { row: 0, column: 2 }).draft, undefined);
  });

  Deno.test(`${name}: another thread's placeholder is no empty box`, () => {
    for (const placeholder of ["Ask a follow-up question", "Viewing sub-agent", "Input disabled."]) {
      assert.equal(read(box(dim(placeholder))).draft, undefined);
    }
  });
}

Deno.test("only older releases vary the placeholder, or have none", () => {
  for (const text of ["", dim("Try something"), `${inverse("T")}${styled("38;5;244")("ry something")}`]) {
    assert.deepEqual(read(older(text)), { draft: "" });
  }
  assert.deepEqual(read(ruled(dim("Try something"))), {});
  assert.deepEqual(read(ruled("")), { draft: " " });
});

Deno.test("a numbered draft is no menu", () => {
  assert.deepEqual(read(["› 1. one", "  2. two", "", "  model"], { row: 1, column: 8 }), { draft: "1. one\n2. two" });
});

Deno.test("an empty box needs its hints, which a floating dialog takes away", () => {
  assert.deepEqual(read(ruled(EMPTY, [STATUS])), {});
  assert.deepEqual(read(ruled(EMPTY, [])), {});
  for (const hints of ["  ← for agents ⚠ 1 · f2", "     100% context left · ⚠ 2", "  f1 for shortcuts"]) {
    assert.deepEqual(read(ruled(dim("Ask Codex to do anyth"), [hints])), { draft: "" });
  }
});

Deno.test("a thread's label below the box tells a subagent from the main conversation", () => {
  for (const label of ["Goodall", "Goodall the 2nd [explorer]", "`/root/scout`", dim("Agent")]) {
    assert.equal(read(ruled(EMPTY, [`${STATUS} · ${label}`, HINTS])).draft, undefined, label);
    assert.equal(read(ruled(EMPTY, [`${STATUS} ·`, `  ${label}`, HINTS])).draft, undefined, label);
    assert.equal(read(ruled(EMPTY, [`${HINTS}    ${label} · 100% context left`])).draft, undefined, label);
  }
  for (const item of ["Main [default]", "Ready", "Fix the build", coloured("Refactor")]) {
    assert.deepEqual(read(ruled(EMPTY, [`${STATUS} · ${item}`, `${HINTS}   Plan mode · NORMAL`])), { draft: "" }, item);
  }
});

Deno.test("sparkles in a shaded box are no draft", () => {
  const dot = styled("38;2;200;200;200;48;2;44;44;44")("⠁");
  const box = [`   ${dot}`, `»${dot}${dim("Ask")}${dot}${dim("Codex to do anything")}  ${dot}`, dot, STATUS, HINTS];
  assert.deepEqual(read(box), { draft: "" });
});

Deno.test("a running turn is seen, with or without its spinner", () => {
  for (const status of ["◦ Working", "Working"]) {
    assert.deepEqual(read([`${status} ${dim("(1m 2s • esc to interrupt)")}`, ...bare(EMPTY)]), {
      draft: "",
      busy: true,
    });
  }
});

Deno.test("a menu is read with its options, also under a list or an old box", () => {
  const menu = ["  Run this command?", "", "› 1. Yes", "  2. No", "", CONFIRM];
  assert.deepEqual(choices(["1. a list", "2. in an answer", ...menu]), ["1 Yes", "2 No"]);
  assert.deepEqual(choices([...older("earlier"), ...menu]), ["1 Yes", "2 No"]);
});

Deno.test("the review of hooks takes arrows and Enter", () => {
  const dialog = ["  Hooks need review", "", "› 1. Review hooks", "  2. Trust all", "", "  enter confirm · esc skip"];
  assert.deepEqual(read(dialog).menu?.options.map(({ keys }) => keys), [["enter"], ["down", "enter"]]);
});

Deno.test("a pointer that is not to be seen is not guessed", () => {
  const { options } = read(APPROVAL.map((line) => line.replace("›", " "))).menu!;
  assert.deepEqual(options.map(({ keys }) => keys), [undefined, undefined]);
});

Deno.test("a command cannot hide itself behind a title of its own", () => {
  const dialog = APPROVAL.toSpliced(2, 0, "  $ rm notes", APPROVAL[0]!);
  assert.match(read(dialog).menu!.question!, /rm notes/);
});

Deno.test("a model's question that is worded like an approval allows nothing", () => {
  for (
    const help of ["  enter submit   ^] skip   shift+→ main prompt", "  tab to add notes | enter to submit answer"]
  ) {
    const { options } = read([...APPROVAL.slice(0, -1), help]).menu!;
    assert.deepEqual(options.slice(0, 2).map(({ effect }) => effect), [undefined, undefined]);
  }
});

Deno.test("a host is allowed just once, and a denial blocks nothing for the future", () => {
  const labels = [
    "Yes, just this once (y)",
    "Yes, and allow this host for this conversation (a)",
    "No, and block this host in the future (d)",
    "No, and tell Codex what to do differently (esc)",
  ];
  const rows = labels.map((label, index) => `${index ? " " : "›"} ${index + 1}. ${label}`);
  const { options } = read(['  Do you want to approve network access to "example.com"?', "", ...rows, "", CONFIRM])
    .menu!;
  assert.deepEqual(options.map(({ effect }) => effect), ["allow", "widen", undefined, "deny"]);
});

Deno.test("folded questions that cannot be told apart can only be opened", () => {
  const folded = (count: string) => [FOLDED[0]!, `${dim("  ? ")}${count}`, FOLDED[2]!, ...ruled(EMPTY)];
  const open = ["1 Open the question (shift+←)"];
  assert.deepEqual(choices(folded("1 question")), open);
  assert.deepEqual(choices(["? Which?", "", "  • Red", "", ...folded("2 questions")]), open);
});

Deno.test("a captured screen reads the same without its cursor, and no other agent's shows a box or a yes", () => {
  for (const { agent, scene, size, capture } of savedScreens()) {
    const reading = readScreen(parseScreen({ text: capture.text }));
    const message = `${agent} ${scene} ${size}`;
    if (agent === "codex") assert.deepEqual(reading, readScreen(parseScreen(capture)), message);
    else assert.ok(reading.draft === undefined && !reading.menu?.options.some(({ effect }) => effect), message);
  }
});

Deno.test("there is no input box while a session is being resumed, though an answer may use those words", () => {
  const header = ["  >_ OpenAI Codex (v0.177.3)", "     ~/work"];
  assert.deepEqual(read([...header, "  Resuming session…", "", ...ruled(EMPTY)]), {});
  assert.deepEqual(read([...header, "• It says:", "  Resuming session…", "", ...ruled(EMPTY)]), { draft: "" });
});
