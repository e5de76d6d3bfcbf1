import assert from "node:assert/strict";
import { e2e } from "../support/e2e.ts";

const PROSE = "the quick brown fox jumps over the lazy dog and then runs all the way home again!";

e2e("a pattern that backtracks for ever outlasts no timeout, and still finds its line", async (bus) => {
  const tmux = await bus.tmux();
  const pane = await tmux.newWindow(`echo '${PROSE}'; exec cat`);
  await tmux.waitFor(pane, PROSE);
  const env = await tmux.envOf(tmux.pane);
  const wait = (match: string, ...flags: string[]) =>
    bus.run(["wait", "--id", pane, "--match", match, ...flags], { env });
  assert.equal((await wait(String.raw`^(\w+\s?)+\1passed$`, "--timeout", "0.2")).code, 2);
  await tmux.type(pane, "all 3 passed");
  const { code, stdout } = await wait(String.raw`^(\w+\s?)+passed$`);
  assert.deepEqual([code, /all 3 passed/.test(stdout)], [0, true]);
});

e2e("--grep takes backreferences, and stops a pattern that backtracks for ever", async (bus) => {
  for (const text of [PROSE, "again again"]) await bus.ok(["thread", "post", "--as", "ada", text]);
  const found = await bus.json(["thread", "log", "--json", "--grep", String.raw`\b(\w+) \1\b`]);
  assert.deepEqual(found.map(({ Body }) => Body), ["again again"]);
  const { code, stderr } = await bus.run(["thread", "log", "--grep", String.raw`^(\w+\s?)+passed$`]);
  assert.deepEqual([code, /stopped at the limit of 5s/.test(stderr)], [1, true]);
});
