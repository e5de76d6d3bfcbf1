import assert from "node:assert/strict";
import { HARNESSES } from "../../src/harnesses/harnesses.ts";
import { readAnyScreen } from "../../src/harnesses/any_screen.ts";
import { parseScreen } from "../../src/panes/parse_screen.ts";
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

Deno.test("a pane that is named by its id shows the same input box, and no agent sees an empty one on another's screen", () => {
  for (const { agent, scene, size, capture } of savedScreens()) {
    const screen = parseScreen(capture);
    const drafts = HARNESSES.map(({ kind, readScreen }) => [kind, readScreen(screen).draft]);
    const own = drafts.find(([kind]) => kind === agent)![1];
    const message = `${agent} ${scene} ${size}: ${JSON.stringify(drafts)}`;
    assert.ok(drafts.every(([kind, draft]) => kind === agent || draft !== ""), message);
    assert.equal(readAnyScreen(screen).draft === "", own === "", message);
  }
});

Deno.test("where a digit would not choose, the captured menus give arrows and Enter", () => {
  const keys = (agent: string, scene: string) => {
    const { capture } = savedScreens().find((saved) => saved.agent === agent && saved.scene === scene)!;
    return readAnyScreen(parseScreen(capture)).menu?.options.map(({ keys }) => keys?.join(" "));
  };
  assert.deepEqual(keys("claude", "trust"), ["enter", "down enter"]);
  assert.deepEqual(keys("codex", "trust"), ["enter", "down enter"]);
  assert.deepEqual(keys("opencode", "shell-menu-moved"), ["left enter", "enter", "right enter"]);
});

// The screens below are written, not captured, and are read as those of a program that muxbus does not know.
const read = (lines: string[], cursor?: { row: number; column: number }) =>
  readAnyScreen(parseScreen({ text: `${lines.join("\n")}\n\n\n`, cursor }));
const labels = (lines: string[]) => read(lines).menu?.options.map(({ key, label }) => `${key} ${label}`);
const dim = (text: string) => `\x1b[2m${text}\x1b[22m`;

const RULE = "─".repeat(40);
const framed = (...lines: string[]) => [`╭${RULE}╮`, ...lines.map((line) => `│ ${line}   │`), `╰${RULE}╯`];
const BOXES: Record<string, (text: string) => string[]> = {
  "rules with a title": (text) => [`${RULE} builder ──`, `> ${text}`, RULE],
  "a frame": (text) => [...framed(`› ${text}`), "~/work   no sandbox"],
};
const MENUS: Record<string, string[]> = {
  "Claude Code": [RULE, " Bash command", " Do you want to proceed?", " ❯ 1. Yes", "   2. No", "", " Esc to cancel"],
  "Codex": ["  Run this command?", "", "› 1. Yes", "  2. No", "", "  Press enter to confirm or esc to cancel"],
  "Gemini CLI": framed("Allow execution of: 'ls'?", "", "● 1. Yes", "  2. No"),
};

for (const [name, box] of Object.entries(BOXES)) {
  Deno.test(`${name}: typed text is a draft, and an empty box or a suggestion proves nothing`, () => {
    assert.deepEqual(read(box("")), {});
    assert.deepEqual(read(box("fix the 日本 build")), { draft: "fix the 日本 build" });
    assert.deepEqual(read(box(dim("Try something"))), {});
    assert.deepEqual(read(box(`\x1b[7mT\x1b[27m\x1b[38;5;244mry something\x1b[39m`)), {});
    assert.deepEqual(read(box("\x1b[7mx\x1b[27m")), { draft: "x" });
    assert.deepEqual(read(box(dim("[Pasted text #1]"))), { draft: "[Pasted text #1]" });
  });

  Deno.test(`${name}: a list or an old menu above the input box is no menu`, () => {
    for (const above of [["● 1. First", "  2. Second"], ["❯ 1. an earlier", "  2. prompt"], ...Object.values(MENUS)]) {
      assert.deepEqual(read([...above, "", ...box("so")]), { draft: "so" }, above.join("\n"));
    }
  });
}

for (const [name, menu] of Object.entries(MENUS)) {
  Deno.test(`${name}: a menu is read with its options, also under an old box`, () => {
    assert.deepEqual(labels(["1. a list", "2. in an answer", ...menu]), ["1 Yes", "2 No"]);
    assert.deepEqual(labels([...BOXES["a frame"]!("earlier"), ...menu]), ["1 Yes", "2 No"]);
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
  assert.deepEqual(read(["✻ Thinking… (esc to interrupt)", RULE, "❯\u00a0", RULE, "  ? for shortcuts"]), {
    draft: "",
    busy: true,
  });
});
