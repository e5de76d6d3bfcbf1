import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { filesUnder, ROOT } from "../../scripts/lib/project.ts";
import { e2e } from "../support/e2e.ts";

const README = Deno.readTextFileSync(join(ROOT, "README.md"));

/** Times, pids and lengths differ from run to run. */
function blur(text: string): string {
  return text.replace(/\d\d:\d\d(:\d\d)?/g, "TIME").replace(/#\d+/g, "#PID").replace(/held \d+s/g, "held Ns").trim();
}

e2e("the README's examples print what it says", async (bus) => {
  const examples = [...README.matchAll(/^```console\n(.*?)^```/gms)]
    .flatMap(([, block]) => block.split(/^\$ /m).slice(1))
    .map((example) => ({ line: example.split("\n")[0], shown: example.split("\n").slice(1).join("\n") }));
  assert.ok(examples.length >= 10);
  // The README's reader has at least one coding agent.
  await Deno.mkdir(join(bus.home, ".claude"));
  const script = examples.map(({ line }) => `${line}\necho "<<$?>>"`).join("\n");
  const parts = (await bus.sh(`exec 2>&1\n${script}`)).stdout.split(/<<(\d+)>>\n/);
  for (const [index, { line, shown }] of examples.entries()) {
    const [printed, code] = parts.slice(index * 2);
    assert.equal(code, shown.includes(" is held by ") ? "1" : "0", `${line}\n${printed}`);
    if (shown) assert.equal(blur(printed), blur(shown), line);
  }
});

Deno.test("every link in the manual leads to a file and a heading", () => {
  const pages = [join(ROOT, "README.md"), ...filesUnder(join(ROOT, "docs")).filter((path) => path.endsWith(".md"))];
  const anchors = (page: string) =>
    [...Deno.readTextFileSync(page).matchAll(/^#+ (.*)$/gm)]
      .map(([, title]) => title.toLowerCase().replace(/[^\w -]/g, "").replaceAll(" ", "-"));
  const broken = pages.flatMap((page) =>
    [...Deno.readTextFileSync(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)].filter(([, file, anchor]) => {
      const target = file ? join(dirname(page), file) : page;
      return !existsSync(target) || (anchor && !anchors(target).includes(anchor));
    }).map(([link]) => `${page}: ${link}`)
  );
  assert.deepEqual(broken, []);
});
