import assert from "node:assert/strict";
import * as fc from "fast-check";
import { disagreements, runInBash } from "./oracle.ts";
import { inTree, stepsIn, table, told } from "./rig.ts";

table("each call of git is a step", [
  ["git -C src -c a=b reset --hard", "git -C src -c a=b reset --hard in ."],
  ["cd src && /usr/bin/git checkout -- *.ts $X", "git checkout -- m.ts ? in src"],
  ["git show HEAD:a > a", "replace a, git show HEAD:a in ."],
  ["git --help; echo git stash", "git --help in ."],
  ["GIT_DIR=x git stash; git stash", "unknown stash, git stash in ."],
  ["export GIT_INDEX_FILE=$X; sh -c 'git stash'", "unknown stash"],
  ["env GIT_WORK_TREE=x git stash", "unknown stash"],
  ["cd $X; git stash", "unknown"],
  ["cd $(mktemp -d) && git stash", "unknown"],
]);

table("another program is unknown, unless it changes nothing", [
  ["npx prettier --write --config=b x.ts", "unknown prettier b x.ts"],
  ["./run.sh https://h/x", "unknown run.sh"],
  ["python3 - <<E\nopen('src/m.ts', 'w').write('x')\nE", "unknown src/m.ts"],
  [`node -e 'fs.rmSync("x.ts")'`, "unknown x.ts"],
  ["make && cd out && rm a", "unknown, remove out/a"],
  ["make; cd out; rm a", "unknown, unknown"],
  ["make; [ -f new ] || rm a", "unknown, remove a"],
  ["tree src; fd x; fd x -x rm", "unknown x rm"],
  ["trap 'rm a' EXIT", "unknown"],
  ["ls -l; rg x | wc -l; sleep 1; diff a b; muxbus who; python --version; mkdir new; chmod +x a", ""],
]);

table("text that comes back from a file which only the shell can name is an edit", [
  ['sed s/x/y/ a > "$WORK/t" && mv "$WORK/t" a', "unknown, edit a"],
  ['cp a "$WORK/t" && sort "$WORK/t" > a', "unknown a, edit a"],
  ['cp b "$WORK/t" && cp "$WORK/t" a', "unknown b, replace a"],
]);

table("a patch on standard input names its files", [
  [
    "cd src; apply_patch <<'E'\n*** Update File: a\n+*** Delete File: b\n*** Add File: t\n*** Delete File: m.ts\nE",
    "edit src/a, replace src/t, remove src/m.ts",
  ],
  ["apply_patch '*** Update File: a\n*** Move to: t'", "edit a, move a t"],
  ["apply_patch < a", "unknown"],
]);

table("a line that cannot be followed is one unknown step", [
  ["rm a; if", "unknown"],
  ["rm a; echo $(if)", "unknown"],
  ["rm a 'b", "unknown"],
  ["rm a\0", "unknown"],
  ["rm a; f() { f; f; }; f", "unknown"],
  ["rm a; x='eval $x'; eval $x", "unknown"],
  [`${"( ".repeat(5_000)}rm a${" )".repeat(5_000)}`, "unknown"],
  ["$(".repeat(100_000), "unknown"],
  [`x=${"a".repeat(250)}; rm a; ${"echo ${x##*a*a*a*a*b};".repeat(300)}`, "unknown"],
  ["rm a;".repeat(5_000), "unknown"],
  [`echo ${"x".repeat(1_000_000)} > a`, "unknown"],
  [`${"for i in {1..60}; do ".repeat(5)} rm a; ${"done; ".repeat(5)}`, "unknown"],
]);

Deno.test("a step behind & is in the background, whatever its type", () =>
  inTree((dir) => {
    const steps = stepsIn(dir, "(make; git stash; rm a) & make");
    assert.deepEqual(steps.map(({ background }) => background), [true, true, true, undefined]);
  }));

Deno.test("an unknown step has at most 50 mentions", () =>
  inTree((dir) => {
    const mentions = Array.from({ length: 50 }, (_, index) => `${dir}/t${index + 1}`);
    assert.deepEqual(stepsIn(dir, "make t{1..60}"), [{ type: "unknown", mentions }]);
  }));

Deno.test("no line throws, and every path is absolute and clean", () =>
  inTree((dir) => {
    const token = fc.constantFrom(
      ..."rm mv cp cd cat sed find xargs sh eval git tee -rf -i -c -t -exec a src .. * {} {a,b} ~ $x x=a f() [ ]".split(
        " ",
      ),
      ..."; && || | & > >> < << <( ( ) { } $( ` ' \" \\ if then fi for in do done $(mktemp) \n é".split(" "),
    );
    const line = fc.oneof(fc.array(token, { maxLength: 9 }).map((row) => row.join(" ")), fc.string({ unit: "binary" }));
    const clean = (text: string) => {
      for (const step of stepsIn(dir, text)) {
        const paths = step.type === "unknown" ? step.mentions : ["path" in step ? step.path : step.cwd];
        for (const path of paths) assert.ok(/^\/$|^(\/(?!\.\.?(\/|$))[^/\0]+)+$/.test(path), path);
      }
    };
    fc.assert(fc.property(line, clean), { seed: 14, numRuns: 3_000 });
  }));

Deno.test({
  name: "bash agrees with the steps of random lines (Linux only: they need GNU's programs)",
  ignore: Deno.build.os !== "linux",
  fn: () => {
    // No word leads out of the tree, since these lines really run.
    const path = fc.constantFrom("a", "b", "src", "lib", "lib/", "src/a", "new", "*.ts", "deep");
    const program = fc.constantFrom(
      "rm",
      "rm -rf",
      "mv",
      "mv -n",
      "cp",
      "cp -r",
      "cd",
      "test -e",
      "mkdir",
      ": >",
      "ls",
    );
    const command = fc.tuple(program, path, path)
      .map(([name, first, second]) => `${name} ${first} ${/^(mv|cp)/.test(name) ? second : ""}`);
    const line = fc.tuple(command, fc.constantFrom(";", "&&", "||"), command).map((row) => row.join(" "));
    const agrees = (text: string) =>
      inTree((dir) => {
        const steps = stepsIn(dir, text);
        assert.deepEqual(disagreements(steps, dir, runInBash(text, dir)), [], told(steps, dir));
      });
    return fc.assert(fc.asyncProperty(line, agrees), { seed: 14, numRuns: 150 });
  },
});
