import assert from "node:assert/strict";
import { HARNESSES } from "../../src/harnesses/harnesses.ts";
import { readScreen } from "../../src/harnesses/read_screen.ts";
import { parseScreen } from "../../src/panes/screen.ts";
import { assertView, VIEWS } from "../agents-real/rig/view.ts";
import { assertReading, scenesOf } from "../fixtures/screens/expected.ts";
import { savedScreens, SIZES } from "../fixtures/screens/store.ts";

for (const { kind: agent, readScreen } of HARNESSES) {
  for (const size of SIZES) {
    Deno.test(`${agent}: every screen captured at ${size} is read right`, () => {
      const screens = savedScreens().filter((saved) => saved.agent === agent && saved.size === size);
      const turns = screens.filter(({ scene }) => !scene.startsWith("view-"));
      assert.deepEqual(turns.map(({ scene }) => scene).sort(), scenesOf(agent, size).sort());
      for (const { scene, capture } of turns) assertReading(agent, scene, readScreen(parseScreen(capture)));
    });
  }

  Deno.test(`${agent}: every view that covers the input box is recorded, and read as what it is`, () => {
    const screens = savedScreens().filter((saved) => saved.agent === agent && saved.scene.startsWith("view-"));
    const views = new Map(VIEWS[agent]!.map((view) => [`view-${view.name}`, view]));
    assert.deepEqual([...new Set(screens.map(({ scene }) => scene))].sort(), [...views.keys()].sort());
    for (const { scene, capture } of screens) assertView(views.get(scene)!, readScreen(parseScreen(capture)));
  });
}

Deno.test("where a digit would not choose, the captured menus give arrows and Enter", () => {
  const keys = (agent: string, scene: string) => {
    const { capture } = savedScreens().find((saved) => saved.agent === agent && saved.scene === scene)!;
    return readScreen(parseScreen(capture)).menu?.options.map(({ keys }) => keys?.join(" "));
  };
  assert.deepEqual(keys("claude", "trust"), ["enter", "down enter"]);
  assert.deepEqual(keys("codex", "trust"), ["enter", "down enter"]);
  assert.deepEqual(keys("opencode", "shell-menu-moved"), ["left enter", "enter", "right enter"]);
});

// The screens below are written, not captured: layouts of other versions, and cases that are hard to bring about.
const read = (lines: string[], cursor?: { row: number; column: number }) =>
  readScreen(parseScreen({ text: `${lines.join("\n")}\n\n\n`, cursor }));
const labels = (lines: string[]) => read(lines).menu?.options.map(({ key, label }) => `${key} ${label}`);
const dim = (text: string) => `\x1b[2m${text}\x1b[22m`;

const RULE = "─".repeat(40);
const framed = (...lines: string[]) => [`╭${RULE}╮`, ...lines.map((line) => `│ ${line}   │`), `╰${RULE}╯`];
const BOXES: Record<string, (text: string) => string[]> = {
  "Claude Code": (text) => [RULE, `❯\u00a0${text}`, RULE, "  ? for shortcuts"],
  "Claude Code with a title": (text) => [`${RULE} builder ──`, `> ${text}`, RULE],
  "Codex": (text) => [`› ${text}`, "", "  ? for shortcuts      100% context left"],
  "Gemini CLI": (text) => [...framed(`> ${text}`), "~/work   no sandbox"],
  "Gemini CLI with a shaded box": (text) => ["▄".repeat(40), ` > ${text}`, "▀".repeat(40)],
  "opencode": (text) => ["  ┃", `  ┃  ${text}`, "  ┃", "  ┃  Build  Some Model", `  ╹${"▀".repeat(40)}`],
};
const MENUS: Record<string, string[]> = {
  "Claude Code": [RULE, " Bash command", " Do you want to proceed?", " ❯ 1. Yes", "   2. No", "", " Esc to cancel"],
  "Codex": ["  Run this command?", "", "› 1. Yes", "  2. No", "", "  Press enter to confirm or esc to cancel"],
  "Gemini CLI": framed("Allow execution of: 'ls'?", "", "● 1. Yes", "  2. No"),
  "opencode": ["  ┃  Go on?", "  ┃  1. Yes", "  ┃  2. No", "  ┃  ↑↓ select  enter submit  esc dismiss"],
};

for (const [name, box] of Object.entries(BOXES)) {
  Deno.test(`${name}: typed text is a draft, and a suggestion is not`, () => {
    assert.deepEqual(read(box("")), { draft: "" });
    assert.deepEqual(read(box("fix the 日本 build")), { draft: "fix the 日本 build" });
    assert.deepEqual(read(box(dim("Try something"))), { draft: "" });
    assert.deepEqual(read(box(`\x1b[7mT\x1b[27m\x1b[38;5;244mry something\x1b[39m`)), { draft: "" });
    assert.deepEqual(read(box("\x1b[7mx\x1b[27m")), { draft: "x" });
    assert.deepEqual(read(box(dim("[Pasted text #1]"))), { draft: "[Pasted text #1]" });
  });

  Deno.test(`${name}: a list or an old menu above the input box is no menu`, () => {
    for (const above of [["● 1. First", "  2. Second"], ["❯ 1. an earlier", "  2. prompt"], ...Object.values(MENUS)]) {
      assert.deepEqual(read([...above, "", ...box("")]), { draft: "" }, above.join("\n"));
    }
  });
}

for (const [name, menu] of Object.entries(MENUS)) {
  Deno.test(`${name}: a menu is read with its options, also under an old box`, () => {
    assert.deepEqual(labels(["1. a list", "2. in an answer", ...menu]), ["1 Yes", "2 No"]);
    assert.deepEqual(labels([...BOXES[name]!("earlier"), ...menu]), ["1 Yes", "2 No"]);
  });
}

Deno.test("a numbered list is no menu, in plain output or in a draft", () => {
  assert.deepEqual(read(["● 1. First", "  2. Second"]), {});
  assert.deepEqual(read([RULE, "❯ 1. one", "  2. two", RULE]), { draft: "1. one\n2. two" });
  assert.deepEqual(read(["› 1. one", "  2. two", "", "  model"], { row: 1, column: 8 }), { draft: "1. one\n2. two" });
});

Deno.test("a question with descriptions and a rule between its options is a menu", () => {
  const question = [RULE, "Which?", "❯ 1. Red", dim("     warm"), "  2. Blue", RULE, "  3. Chat", "Enter to select"];
  assert.deepEqual(labels(question), ["1 Red", "2 Blue", "3 Chat"]);
});

Deno.test("a dialog without numbers is a menu all the same", () => {
  const dialog = [RULE, "  Go on?", "", "    Yes", "  ❯ No", "", "  Not answered yet · ↑/↓ to choose · esc to decline"];
  assert.deepEqual(read(dialog).menu?.options.map(({ label, keys }) => [label, keys]), [
    ["Yes", ["up", "enter"]],
    ["No", ["enter"]],
  ]);
  assert.deepEqual(labels([RULE, " Your name?", " Enter to confirm · Esc to cancel"]), []);
});

Deno.test("Codex's review of hooks takes arrows and Enter", () => {
  const dialog = ["  Hooks need review", "", "› 1. Review hooks", "  2. Trust all", "", "  enter confirm · esc skip"];
  assert.deepEqual(read(dialog).menu?.options.map(({ keys }) => keys), [["enter"], ["down", "enter"]]);
});

Deno.test("opencode's buttons are reached from the chosen one", () => {
  const menu = read(["  ┃  △ Permission required", "  ┃   Allow once  \x1b[43m Allow always \x1b[49m  Reject"]).menu;
  assert.deepEqual(menu?.options.map(({ keys }) => keys), [["left", "enter"], ["enter"], ["right", "enter"]]);
});

Deno.test("a running turn is seen", () => {
  assert.deepEqual(read(["✻ Thinking… (esc to interrupt)", ...BOXES["Claude Code"]!("")]), { draft: "", busy: true });
});

Deno.test("an answer that quotes a status line is no running turn", () => {
  for (
    const quoted of ["✻ Thinking… (esc to interrupt)", "◦ Working (2s • esc to interrupt)", "⠇ (esc to cancel, 2s)"]
  ) {
    for (const box of Object.values(BOXES)) {
      assert.deepEqual(read(["● It says:", `  ${quoted}`, ...box("")]), {
        draft: "",
      });
    }
  }
});
