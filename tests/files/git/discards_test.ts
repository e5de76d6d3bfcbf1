import { deepStrictEqual, strictEqual } from "node:assert";
import { gitRisks } from "../../../src/files/git/risks.ts";
import { bash, copyTree, ENV, stepsOf, textAt, withRepository } from "./repository.ts";

const BASE = `
  mkdir -p src/deep docs
  for f in top.txt clean.txt gone.txt src/edited.ts src/staged.ts src/deep/low.ts 'docs/a b.md'; do echo "$f" > "$f"; done
  printf '*.log\\nbuild/\\n' > .gitignore
  git add .; git commit -qm one
  git checkout -qb other; echo theirs > loose.txt; echo theirs > clean.txt; git add .; git commit -qm two
  git update-ref refs/remotes/origin/far HEAD; git config remote.origin.fetch '+refs/heads/*:refs/remotes/origin/*'
  git checkout -q main
  git config alias.nuke 'reset --hard'; git config alias.co checkout; git config alias.again nuke
  git config alias.wipe '!git nuke; git clean -f'; git config alias.self self; git config alias.back "restore 'docs/a b.md'"
  git config alias.save '!f() { git add -A; git commit -m "$1"; }; f'; git config alias.say '!echo git reset --hard'`;

const WORK = `
  mkdir -p fresh build
  for f in top.txt src/edited.ts src/staged.ts src/deep/low.ts 'docs/a b.md' src/added.ts loose.txt src/loose.ts \\
    fresh/new.ts 'q"é.txt' run.log build/out.js; do echo work >> "$f"; done
  git add src/staged.ts src/added.ts; rm gone.txt
  git diff top.txt > ../top.patch`;

const FILES = [
  ...["top.txt", "gone.txt", "src/edited.ts", "src/staged.ts", "src/deep/low.ts", "docs/a b.md", "src/added.ts"],
  ...["loose.txt", "src/loose.ts", "fresh/new.ts", 'q"é.txt', "run.log", "build/out.js"],
];

/** Runs each line in a copy of the repository, and expects the files that it changed to be those that were foretold. */
function agreesWithGit(name: string, script: string, lines: { losing: string; keeping: string }): void {
  Deno.test(`the files at risk are those that real git takes: ${name}`, () =>
    withRepository(BASE + script, async (template) => {
      const wrong: unknown[] = [];
      let count = 0;
      for (const [kind, text] of Object.entries(lines)) {
        for (const line of text.trim().split(/\s*\n\s*/)) {
          const root = `${template}${count++}`;
          copyTree(template, root);
          const risks = (await gitRisks(stepsOf(line, root), { env: ENV })).filter(({ type }) => type === "discard");
          const paths = risks.flatMap(({ files }) => [...files.keys()]);
          const foretold = FILES.filter((file) => paths.some((path) => `${root}/${file}/`.startsWith(`${path}/`)));
          // A copy's index has the times of the original files, which some commands take for a change.
          await bash(`git update-index -q --unmerged --refresh; ${line}`, root, { ...ENV, REV: "HEAD" });
          const lost = FILES.filter((file) => textAt(`${root}/${file}`) !== textAt(`${template}/${file}`));
          if (String(foretold) !== String(lost)) wrong.push({ line, foretold, lost });
          strictEqual(lost.length > 0, kind === "losing", `${line} is in the wrong list`);
        }
      }
      deepStrictEqual(wrong, []);
    }));
}

agreesWithGit("reset", WORK, {
  losing: `
    git reset --hard
    git reset -q --har HEAD --
    git reset other --hard
    git reset --hard $REV
    git reset --soft --hard
    git -C src -C deep -c color.ui=never --no-pager reset --hard
    git reset --merge
    git read-tree -u --reset HEAD
    git nuke
    git again other
    git -C src wipe -d
    git back
    git say && git nuke
    git -c alias.x=nuke x`,
  keeping: `
    git reset
    git reset --soft other
    git reset --keep HEAD
    git reset --merge other
    git reset --hard --soft
    git reset --hard nowhere
    git reset --hard top.txt
    git reset --hard -- top.txt
    git reset --hard --bogus
    git self
    git say
    git save x && git reset --hard
    git reset --hard -h
    git --version reset --hard
    git -C nowhere reset --hard
    git -C .git reset --hard
    git read-tree --reset HEAD
    git merge --abort
    git rebase --abort
    git cherry-pick --abort`,
});

agreesWithGit("checkout, switch and restore", WORK, {
  losing: `
    git checkout .
    git co -- top.txt gone.txt
    git checkout 'docs/a b.md'
    git -C src checkout -- .
    git -C src checkout -- :/ ':!deep'
    git checkout -- '*.ts'
    git checkout HEAD src
    git checkout other -- .
    git checkout $REV -- top.txt
    git checkout --no-overlay HEAD -- src
    git checkout -f
    git checkout -qf other
    git checkout -f far
    git checkout -fb new
    git checkout -f top.txt
    git switch --discard-changes main
    git switch -f other
    git switch -f main
    git switch -fc new other
    git restore .
    git restore -SW src
    git restore --source=other .
    git restore -s HEAD src
    git --icase-pathspecs restore TOP.txt
    git checkout-index -fa
    git -C src checkout-index -f -a
    git checkout-index -f top.txt`,
  keeping: `
    git checkout
    git checkout main
    git checkout other
    git checkout -b new
    git checkout -fb other
    git checkout -f nowhere
    git checkout -- clean.txt src/staged.ts
    git checkout -- top.txt nowhere
    git checkout -- top.txt loose.txt
    git checkout HEAD -- src/added.ts
    git checkout HEAD -- top.txt src/added.ts
    git checkout -p
    git checkout -f --no-force main
    git switch -c new
    git switch --discard-changes other
    git switch -fc new
    git switch -f
    git restore
    git restore --staged .
    git restore --s .
    git --literal-pathspecs restore '*.ts'
    git checkout-index top.txt
    git checkout-index -fa --prefix=../export/`,
});

agreesWithGit("stash", WORK, {
  losing: `
    git stash
    git stash -u
    git stash --all
    git stash -k
    git stash --staged
    git stash --staged -- src/staged.ts
    git stash push -m $REV
    git stash save half done
    git stash -- src
    git stash push -um x src fresh
    git -C src stash
    git stash push -- . ':(exclude)src'`,
  keeping: `
    git stash list
    git stash show -p
    git stash create
    git stash pop
    git stash top.txt
    git stash -q push
    git stash push clean.txt
    git stash push top.txt loose.txt
    git stash -u -- src nowhere
    git stash -u --staged`,
});

agreesWithGit("clean, rm, mv and apply", WORK, {
  losing: `
    git clean -f
    git clean -fd
    git clean -xdf
    git clean -fdX
    git clean -fd -e '*.ts'
    git clean -f fresh
    git clean -fx build/out.js
    git -C src clean --force
    git -C fresh clean -fd
    git -c clean.requireForce=false clean
    git rm -f top.txt
    git rm -rf src
    git rm -f --ignore-unmatch top.txt nowhere
    git mv -f clean.txt top.txt
    git mv -f clean.txt loose.txt
    git apply -R ../top.patch`,
  keeping: `
    git clean
    git clean -fdn
    git clean -fxX
    git clean -f docs
    git rm top.txt
    git rm -f src
    git rm -rf --cached src
    git rm -f clean.txt
    git rm -f top.txt loose.txt
    git mv clean.txt top.txt
    git mv -f loose.txt top.txt
    git apply -R --check ../top.patch
    git apply ../top.patch`,
});

agreesWithGit("after earlier steps", WORK, {
  losing: `
    git commit -m x && git reset --hard
    git add top.txt && git commit -m $REV && git reset --hard
    git commit -am x && git clean -fd
    git commit -m x src && git stash
    git add -A && git reset --hard
    git reset && git checkout .
    git reset HEAD src/staged.ts && git restore src
    git restore --staged . && git clean -fd
    git reset -- src && git clean -f
    git add -N . && git checkout .
    git add loose.txt && git stash -- loose.txt src
    git rm -r --cached src && git reset --hard
    git commit --dry-run -a && git reset --hard
    git branch later && git reset --hard later`,
  keeping: `
    git add -A && git commit -m x && git reset --hard
    git add . && git checkout .
    git add -A && git clean -fd
    git add -N . && git clean -fd
    git commit -am x && git stash
    git -C src init && git -C src reset --hard`,
});

for (const command of ["merge", "cherry-pick", "rebase", "am"]) {
  const start = command === "am" ? "git format-patch -1 --stdout other | git am -3" : `git ${command} other`;
  const conflict = `\necho theirs > loose.txt; echo ours > clean.txt; git add .; git commit -qm ours
    ${start} || true
    echo work >> top.txt; echo work >> src/staged.ts; git add src/staged.ts; echo work > src/loose.ts`;
  agreesWithGit(`a conflict in ${command}`, conflict, {
    losing: `git ${command} --abort${command === "merge" ? "" : `\ngit ${command} --skip`}`,
    keeping: `git ${command} --quit\ngit stash\ngit checkout .\ngit revert --continue`,
  });
}
