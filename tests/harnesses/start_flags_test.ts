import assert from "node:assert/strict";
import { findHarness } from "../../src/harnesses/harnesses.ts";
import { lastingFlags } from "../../src/harnesses/start_flags.ts";

// An underscore stands for a blank inside a word.
const words = (line: string) => line.split(" ").filter(Boolean).map((word) => word.replaceAll("_", " "));

Deno.test("a resume keeps the flags that set how an agent works, and no prompt or choice of session", () => {
  const cases = [
    ["claude", "--dangerously-skip-permissions go", "--dangerously-skip-permissions"],
    ["claude", "fix_it --allowedTools Bash Edit --model=big", "--allowedTools Bash Edit --model=big"],
    ["claude", "-p go --output-format json --max-turns 3 -n ada", "-n ada"],
    ["claude", "--resume old --fork-session -w --verbose", "--verbose"],
    ["claude", "--append-system-prompt -_be_brief go", "--append-system-prompt -_be_brief"],
    ["claude", "--new-flag value --newer fix_the_build", "--new-flag value --newer"],
    ["claude", "--verbose -- --bare", "--verbose"],
    ["codex", "--no-daemon -c a=b -mbig -C sub -i a.png b.png", "-c a=b -mbig"],
    ["codex", "exec --json -s read-only -o out.txt go", "-s read-only"],
    ["codex", "resume --last --search", "--search"],
    ["gemini", "-yp go --promptInteractive=go -m big", "-y -m big"],
    ["gemini", "--yolo false --include-directories a,b go", "--yolo false --include-directories a,b"],
    ["opencode", "../project --prompt go -s old --agent plan", "--agent plan"],
    ["pi", "--api-key secret --model big", "--model big"],
    ["opencode", "run --format json -m a/b fix the build", "-m a/b"],
  ];
  for (const [kind, given, kept] of cases) {
    assert.deepEqual(lastingFlags(findHarness(kind!)!.flags, words(given!)), words(kept!), `${kind} ${given}`);
  }
});
