import { deepStrictEqual, ok, rejects, strictEqual } from "node:assert";
import { uncommitted } from "../../../src/files/git/status.ts";
import { findWorktree } from "../../../src/platform/worktree.ts";
import { bash, ENV, sh, textAt, withRepository } from "./repository.ts";

const statusOf = (root: string, env = ENV) => uncommitted(findWorktree(root)!, { env });

Deno.test("every way to differ from HEAD is listed, with HEAD's blob", () =>
  withRepository(
    `for f in same edited staged gone old torn uncached 'a b'; do echo "$f" > "$f"; done; git add .; git commit -qm one
    git checkout -qb other; echo theirs > torn; git commit -qam two; git checkout -q main
    echo ours > torn; git commit -qam three; git merge other || true
    echo x | tee -a edited staged 'a b'; git add staged; rm gone; git mv old new; git rm -q --cached uncached
    mkdir -p fresh/deep; touch fresh/deep/one $'fresh/é\\n"two'`,
    async (root) => {
      const expected = new Map<string, object>();
      for (const name of ["edited", "staged", "gone", "old", "torn", "uncached", "a b"]) {
        expected.set(`${root}/${name}`, { headBlob: await sh(`git rev-parse 'HEAD:${name}'`, root) });
      }
      for (const name of ["new", "fresh/deep/one", 'fresh/é\n"two']) expected.set(`${root}/${name}`, {});
      deepStrictEqual((await statusOf(root)).files, expected);
    },
  ));

Deno.test("ignored files are told apart, even before the first commit", () =>
  withRepository(
    "printf 'build/\\n*.log\\n' > .gitignore; mkdir -p build/deep logs; touch build/deep/a logs/a.log builder",
    async (root) => {
      const { files, isIgnored } = await statusOf(root);
      deepStrictEqual([...files.keys()], [`${root}/.gitignore`, `${root}/builder`]);
      const names = ["build", "build/deep/a", "build/later", "logs/a.log", "logs/a.txt", "builder"];
      deepStrictEqual(names.filter((name) => isIgnored(`${root}/${name}`)), names.slice(0, 4));
    },
  ));

Deno.test("variables and settings cannot point git at other files", () =>
  withRepository(
    `touch here; git init -q ../other; touch ../other/there
    git config core.worktree "$PWD/../other"; git config status.showUntrackedFiles no`,
    async (root) => {
      const env = { ...ENV, GIT_DIR: `${root}/../other/.git`, GIT_INDEX_FILE: "/dev/null" };
      deepStrictEqual([...(await statusOf(root, env)).files.keys()], [`${root}/here`]);
    },
  ));

for (const setting of ["core.fsmonitor", "filter.f.clean", "filter.f.process", "filter.a=b.clean"]) {
  Deno.test(`the program in ${setting} does not run, and the index is not written`, () =>
    withRepository(
      `echo one | tee a b; printf 'a filter=f\\nb filter=a=b\\n' > .gitattributes; git add .; git commit -qm one
      echo two | tee a b; touch -t 200101010000 .gitattributes
      git config filter.f.required true; git config filter.f.clean cat; git config '${setting}' 'touch ../ran; false'`,
      async (root) => {
        const index = Deno.readFileSync(`${root}/.git/index`);
        deepStrictEqual([...(await statusOf(root)).files.keys()], [`${root}/a`, `${root}/b`]);
        strictEqual(textAt(`${root}/../ran`), undefined);
        deepStrictEqual(Deno.readFileSync(`${root}/.git/index`), index);
        await bash("git status", root);
        ok(textAt(`${root}/../ran`) !== undefined, "a plain git status runs it");
      },
    ));
}

Deno.test("a damaged repository is an error, and not a clean one", () =>
  withRepository("echo junk > .git/index", (root) => rejects(statusOf(root), /git says: .*index/)));
