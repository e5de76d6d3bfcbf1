import { deepStrictEqual, ok, strictEqual } from "node:assert";
import { gitRisks } from "../../../src/files/git/risks.ts";
import { bash, copyTree, ENV, sh, stepsOf, textAt, withRepository } from "./repository.ts";

const WORK = `
  mkdir src; for f in top src/a src/b src/gone; do echo one > $f; done; echo '*.log' > .gitignore
  git add .; git commit -qm one; git branch other
  for f in top src/a src/b src/new run.log; do echo work >> $f; done; git add src/b; rm src/gone`;

/** Each risk of a line, as `type: files`. */
async function risksOf(line: string, root: string, env = ENV): Promise<string[]> {
  const risks = await gitRisks(stepsOf(line, root), { env });
  return risks.map(({ type, files, worktree }) =>
    `${type}: ${[...files.keys()].map((path) => path.slice(worktree.root.length + 1)).sort().join(" ")}`
  );
}

Deno.test("a sweep takes the files that real git stages or commits", () =>
  withRepository(WORK, async (template) => {
    const adds = [
      "add -A",
      "add .",
      "add -u",
      "add src",
      "add 'src/*'",
      "-C src add --all",
      "-C src add .",
      "add -f .",
    ];
    const commits = ["commit -am x", "commit --all --amend --no-edit", "commit -m x src", "commit -m $X -- ."];
    for (const [index, command] of [...adds, "add --no-all .", "stage :/ ':!top'", ...commits].entries()) {
      const root = `${template}${index}`;
      copyTree(template, root);
      const foretold = await risksOf(`git ${command}`, root);
      const [before, after] = commits.includes(command) ? ["other", "HEAD"] : ["$index", "--cached"];
      const taken = await sh(
        `X=x index=$(git write-tree); git ${command} >&2; git diff --name-only ${before} ${after}`,
        root,
      );
      deepStrictEqual(foretold, [`sweep: ${taken.replaceAll("\n", " ")}`], command);
    }
  }));

Deno.test("naming files is no sweep, and an unknown word that matters is no risk", () =>
  withRepository(WORK, async (root) => {
    const lines = [
      ...["add top src/new", "add -A src/gone :/top", "add", "add -n .", "add -N .", "add -p", "commit -m x top"],
      ...["commit -m x", "commit -a --dry-run", "commit -a top", "add $X", "checkout -- $X", "checkout $X", "stash $X"],
      ...[
        "clean -f $X",
        "-C $X reset --hard",
        "$X --hard",
        "reset $X",
        "add $X && git commit -m x && git reset --hard",
      ],
    ];
    for (const line of lines) deepStrictEqual(await risksOf(`git ${line}`, root), [], line);
  }));

Deno.test("each step is judged by what the earlier ones leave", () =>
  withRepository(WORK, async (root) => {
    const hidden = "discard: src/a src/b src/gone top";
    const cases: Record<string, string[]> = {
      "git add -A && git commit -m x && git reset --hard": ["sweep: src/a src/gone src/new top"],
      "git stash && git stash pop": [hidden],
      "git stash && git reset --hard": [hidden],
      "git stash && git stash pop && git reset --hard": [hidden, hidden],
      "git stash && git add -A": [hidden, "sweep: src/new"],
    };
    for (const [line, risks] of Object.entries(cases)) deepStrictEqual(await risksOf(line, root), risks, line);
  }));

Deno.test("removing a worktree by force risks the files of that worktree", () =>
  withRepository(
    `${WORK}; git worktree add -q ../side other; echo work | tee ../side/top ../side/new`,
    async (root) => {
      for (const name of ["../side", "side"]) {
        deepStrictEqual(await risksOf(`git worktree remove -f ${name}`, root), ["discard: new top"]);
      }
      await sh("git worktree lock ../side", root);
      for (const rest of ["../side", "-f ../side", "-ff .", "-ff ../side/src"]) {
        deepStrictEqual(await risksOf(`git worktree remove ${rest}`, root), [], rest);
        ok((await bash(`git worktree remove ${rest}`, root)).code !== 0, rest);
      }
      deepStrictEqual(await risksOf("git worktree remove -ff side", root), ["discard: new top"]);
      await sh("git worktree remove -ff side", root);
    },
  ));

Deno.test("the narrower line does the job for odd names, and leaves all other files", () => {
  const mine = ["it's $(mine)", "-f", "[ab]", ":x"];
  const script = `
    names=("it's \\$(mine)" -f '[ab]' :x a); mkdir src; touch src/keep
    for f in "\${names[@]}"; do echo one > "./$f"; done; git add .; git commit -qm one; git branch other
    for f in "\${names[@]}"; do echo work | tee "./$f" "./$f.new"; done`;
  return withRepository(script, async (template) => {
    const commands = ["reset --hard", "reset --hard other", "checkout .", "checkout other .", "restore -s other ."];
    commands.push("switch -f other", "stash", "stash -u", "clean -fd", "rm -rf .", "add -A", "commit -am x");
    for (const [index, command] of commands.entries()) {
      const root = `${template}${index}`;
      copyTree(template, root);
      await bash("git update-index -q --refresh", root);
      const [risk] = await gitRisks(stepsOf(`git ${command}`, root), { env: ENV });
      const own = mine.flatMap((name) => [`${root}/${name}`, `${root}/${name}.new`]);
      ok(risk!.narrower([])!.includes(" -- PATH…"), command);
      await sh(risk!.narrower(own)!, `${root}/src`);
      const left = (await sh("echo; git ls-files -z -mo", root)).split("\0").filter(Boolean).map((name) =>
        `${root}/${name}`
      );
      const others = [`${root}/a`, `${root}/a.new`];
      deepStrictEqual(left.sort(), [...others, ...own.filter((path) => !risk!.files.has(path))].sort(), command);
    }
  });
});

Deno.test("git runs only for a step that could be a risk, and its failure is no risk", () =>
  withRepository(
    `${WORK}; mkdir ../bin; printf '#!/bin/sh\\n: > "$0.ran"; exit 2' > ../bin/git; chmod +x ../bin/git`,
    async (root) => {
      const env = { ...ENV, PATH: `${root}/../bin` };
      const safe = "git status && git log && git diff && git add top && git commit -m x && git checkout -b new && " +
        "git switch main && git reset --soft HEAD~ && git stash list && git clean -n && git pull && git merge --abort";
      deepStrictEqual(await risksOf(safe, root, env), []);
      strictEqual(textAt(`${root}/../bin/git.ran`), undefined);
      deepStrictEqual(await risksOf("git reset --hard", root, env), []);
      strictEqual(textAt(`${root}/../bin/git.ran`), "");
      deepStrictEqual(await risksOf("git reset --hard", root, { ...ENV, PATH: "/nowhere" }), []);
      deepStrictEqual(await gitRisks(stepsOf("git reset --hard", root), { env: ENV, signal: AbortSignal.abort() }), []);
    },
  ));
