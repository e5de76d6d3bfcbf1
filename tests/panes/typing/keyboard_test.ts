import assert from "node:assert/strict";
import { judgeKeyboard } from "../../../src/panes/typing/keyboard.ts";

// Each process is the child of the one before, and has the foreground of terminal A, unless it says otherwise.
function judge(target, ...rows) {
  const processes = rows.map((row, index) => {
    const { line, ...rest } = typeof row === "string" ? { line: row } : row;
    const command = line.split(" ")[0];
    return { pid: index + 1, parent: index, group: 2, foreground: 2, terminal: "A", command, line, ...rest };
  });
  const table = {
    processes,
    argumentsOf: (pid) => processes[pid - 1].line.split(" "),
    readsTerminal: (pid) => !processes[pid - 1].piped,
  };
  const { harness, found, obstacle } = judgeKeyboard(table, 1, target);
  return obstacle ?? `${found ? "found" : "not found"} ${harness?.kind ?? "unknown"}`;
}

const SHELL = { line: "bash", group: 1 };
const CLAUDE = { kind: "claude", pid: 2 };

Deno.test("the recorded process must run in the foreground", () => {
  assert.equal(judge(CLAUDE, SHELL, "2.1.358"), "found claude");
  const sleeper = { line: "sleep 6", parent: 1 };
  assert.equal(
    judge(CLAUDE, SHELL, { line: "claude", group: 9, stopped: true }, sleeper),
    "it is suspended, and its pane runs sleep",
  );
  assert.match(judge(CLAUDE, SHELL, { line: "claude", group: 9 }, sleeper), /^it is in the background/);
  assert.match(judge(CLAUDE, SHELL, { line: "claude", stopped: true }), /^it is suspended/);
  assert.match(judge(CLAUDE, SHELL, { line: "claude", terminal: undefined }), /not run on its pane's terminal/);
});

Deno.test("behind a relay, it needs the foreground of both terminals", () => {
  const inner = (foreground, stopped = false) => [
    { line: "bash", terminal: "B", group: 3, foreground },
    { line: "claude", terminal: "B", group: 4, foreground, stopped },
  ];
  const target = { kind: "claude", pid: 4 };
  assert.equal(judge(target, SHELL, "script", ...inner(4)), "found claude");
  assert.equal(judge(target, SHELL, "script", ...inner(3, true)), "it is suspended, and its pane runs bash");
  assert.match(
    judge(target, SHELL, { line: "script", stopped: true }, ...inner(4)),
    /^the script around it is suspended/,
  );
  const server = { line: "SCREEN", terminal: undefined };
  assert.match(
    judge({ kind: "claude", pid: 5 }, SHELL, "screen", server, ...inner(4)),
    /not run on its pane's terminal/,
  );
});

Deno.test("a child that reads the terminal is an obstacle, unless it is the agent under its launcher", () => {
  assert.equal(judge(CLAUDE, SHELL, "claude", "sh -c ed", "ed prompt.md"), "it has handed its terminal to ed");
  assert.equal(judge(CLAUDE, SHELL, "claude", { line: "python3 server.py", piped: true }), "found claude");
  assert.equal(judge({ kind: "codex", pid: 2 }, SHELL, "node /bin/codex", "codex-x86_64"), "found codex");
  assert.equal(judge(CLAUDE, SHELL, "claude", { line: "npm test", terminal: "B" }), "found claude");
  assert.equal(judge({ pid: 2 }, SHELL, "npx", "aider"), "found unknown");
  assert.equal(judge({ pid: 2 }, SHELL, "aider", "git add -p"), "it has handed its terminal to git");
});

Deno.test("with no process on record, an agent is known by its program's name and not by a file's", () => {
  const gemini = "node --max-old-space-size=9 /lib/node_modules/@google/gemini-cli/bundle/index.js";
  assert.equal(judge({ kind: "gemini" }, SHELL, gemini), "found gemini");
  assert.equal(judge({}, SHELL, gemini), "found gemini");
  assert.equal(judge({ kind: "amp" }, SHELL, "node /bin/amp"), "found unknown");
  for (const line of ["vim claude.md", "node /home/claude/repl.js", "python3 -i"]) {
    assert.match(judge({ kind: "claude" }, SHELL, line), /which is not claude$/, line);
  }
  assert.equal(judge({}, SHELL, "cat"), "not found unknown");
  assert.equal(judge({ exited: true }, SHELL, "cat"), "it has exited, and its pane runs cat");
});

Deno.test("a kind with no harness is never taken for another agent, and is left to the screen", () => {
  assert.equal(judge({ kind: "amp" }, SHELL, "claude"), "not found unknown");
  const suspended = { line: "amp", group: 9, stopped: true };
  assert.match(judge({ kind: "amp" }, SHELL, suspended, { line: "cat", parent: 1 }), /^it is suspended/);
});

Deno.test("a program with no kind is not taken for a coding agent by a part of its name", () => {
  for (const line of ["python3 claude_bot.py", "node codex-bridge.js", "gemini-monitor", "python3 gemini.py"]) {
    assert.equal(judge({ pid: 2 }, SHELL, line), "found unknown", line);
  }
  for (const line of ["opencode.exe", ".opencode", "/usr/bin/opencode", "bun /bin/opencode.js"]) {
    assert.equal(judge({}, SHELL, line), "found opencode", line);
  }
});

Deno.test("an agent that is stopped under its launcher is suspended", () => {
  const launched = ["node /bin/gemini", { line: "node /bin/gemini", stopped: true }];
  for (const pid of [2, undefined]) {
    assert.match(judge({ kind: "gemini", pid }, SHELL, ...launched), /^it is suspended/);
  }
});
