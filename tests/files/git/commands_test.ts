import { deepStrictEqual, strictEqual } from "node:assert";
import { mayChangeFiles, mayCommit, worktreeOf } from "../../../src/files/git/commands.ts";
import { stepsOf, withRepository } from "./repository.ts";

Deno.test("a step is known to leave the files, to commit, or to change files", () => {
  const cases: [answers: boolean[], commands: string[]][] = [
    [[false, false], ["status", "-C $D --no-pager log", "add -A", "stash list", "--version", "reset --help", "push"]],
    [[false, true], ["commit -am x", "-c user.name=x commit", "update-ref HEAD HEAD~"]],
    [[true, true], ["checkout main", "pull", "stash", "stash $X", "reset --hard", "co", "$X", "constructor"]],
  ];
  for (const [answers, commands] of cases) {
    for (const command of commands) {
      const step = stepsOf(`git ${command}`, "/")[0]!;
      deepStrictEqual([mayChangeFiles(step), mayCommit(step)], answers, command);
    }
  }
});

Deno.test("a step's worktree follows -C and links", () =>
  withRepository(
    "git commit -q --allow-empty -m one; mkdir src; git worktree add -q inner; ln -s inner link",
    (root) => {
      const rootOf = (flags: string) => worktreeOf(stepsOf(`git ${flags} status`, `${root}/src`)[0]!)?.root;
      for (const flags of ["", "-C ''", "-C .."]) strictEqual(rootOf(flags), root, flags);
      for (const flags of ["-C ../link", "-C .. -C inner", `-C $D -C '${root}/inner'`]) {
        strictEqual(rootOf(flags), `${root}/inner`, flags);
      }
      for (const flags of ["-C $D", "-C $D -C ..", "-C nowhere", "--git-dir=../x"]) {
        strictEqual(rootOf(flags), undefined);
      }
      return Promise.resolve();
    },
  ));
