import assert from "node:assert/strict";
import { overlaps, parseResource } from "../../src/leases/resource.ts";
import { withFiles } from "../support/files.ts";

const parse = (text: string) => parseResource(text, { env: {}, cwd: Deno.cwd() });

const FILES = {
  "src/auth/login.ts": "",
  "src/notes.md": "",
  "app/[id]/page.tsx": "",
  "app/(shop)/{a,b}/x.ts": "",
  ".worktrees/x/.git": "gitdir: /repo/.git/worktrees/x\n",
  "vendor/.git": "gitdir: ../.git/modules/vendor\n",
};

Deno.test("every spelling of a file has one name, whether or not the file exists", () =>
  withFiles(FILES, (dir) => {
    Deno.symlinkSync("src/auth", `${dir}/short`);
    Deno.symlinkSync("short/new.ts", `${dir}/dangling`);
    const spellings = ["src/auth/new.ts", "./src//auth/new.ts/", "short/new.ts", "short/../auth/new.ts", "dangling"];
    for (const _ of ["absent", "present"]) {
      for (const path of spellings) assert.equal(parse(`path:${dir}/${path}`), `path:${dir}/src/auth/new.ts`);
      Deno.writeTextFileSync(`${dir}/src/auth/new.ts`, "");
    }
    assert.equal(parse(`path:${dir}/short/**/**//*.ts`), `path:${dir}/src/auth/**/*.ts`);
  }));

Deno.test("a name outlasts its directory, and reads back as itself", () =>
  withFiles(FILES, (dir) => {
    const names = () =>
      ["app", "app/[id]/page.tsx", "app/(shop)/{a,b}", "app/a\\*b"].map((path) => parse(`path:${dir}/${path}`));
    const before = names();
    assert.deepEqual(before.map(parse), before);
    Deno.removeSync(`${dir}/app`, { recursive: true });
    assert.deepEqual(names(), before);
  }));

Deno.test("a loop of links is a name like any other", () =>
  withFiles({}, (dir) => {
    Deno.symlinkSync("loop", `${dir}/loop`);
    assert.equal(parse(`path:${dir}/loop/a`), `path:${dir}/loop/a`);
  }));

Deno.test("a pattern that would claim the wrong files is refused", () => {
  for (const glob of ["", "/x/*/../a", "/x/@(a|b).ts", "/x/{1..3}", "/x/[[:alpha:]]", `/x/${"{a,b}".repeat(40)}`]) {
    assert.throws(() => parse(`path:${glob}`), { code: "bad_path" }, glob);
  }
});

Deno.test("file claims conflict when they can cover one file", () =>
  withFiles(FILES, (dir) => {
    Deno.symlinkSync("src/auth", `${dir}/short`);
    const cases: [string, string, boolean][] = [
      ["src/**/*.ts", "src/**/*.md", false],
      ["src/auth/**", "src/**/login.ts", true],
      ["src", "src/auth/login.ts", true],
      ["src", "src2", false],
      ["src/auth", "**/*.md", true],
      ["src/notes.md", "src/**/*.ts", false],
      ["src/new.md", "src/**/*.ts", false],
      ["src/new", "src/**/*.ts", true],
      ["next.js", "next.js/a.ts", true],
      ["src/*", "src/.env", true],
      ["src/*.ts", "src/auth/login.ts", false],
      ["{short,lib/x}/*.ts", "src/auth/login.ts", true],
      ["{src,lib}", "lib/a/b.ts", true],
      ["src/*.[ch]", "src/a.c", true],
      ["src/*.[!ch]", "src/a.c", false],
      ["app/[id]/page.tsx", "app/i/page.tsx", false],
      ["app/[id]", "app/*/page.tsx", true],
      ["app/[new]/page.tsx", "app/\\[new\\]/*.tsx", true],
      ["**/[id]/*", "app/[id]/page.tsx", true],
      ["app/(shop)/{a,b}/x.ts", "app/(shop)/a/x.ts", false],
      ["**", ".worktrees/x/src/**", false],
      [".", ".worktrees/x", false],
      [".worktrees/x", ".worktrees/x/a.ts", true],
      ["**", "vendor/a.ts", true],
    ];
    for (const [a, b, expected] of cases) {
      const [x, y] = [parse(`path:${dir}/${a}`), parse(`path:${dir}/${b}`)];
      assert.deepEqual([overlaps(x, y), overlaps(y, x)], [expected, expected], `${a} against ${b}`);
    }
  }));

Deno.test("other resources are plain names", () => {
  assert.equal(parse(" src/** "), "src/**");
  assert.equal(overlaps("src/**", "src/a"), false);
  assert.equal(overlaps("path:/**", "browser"), false);
});
