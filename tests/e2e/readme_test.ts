import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { filesUnder, ROOT } from "../../scripts/lib/project.ts";
import { e2e } from "../support/e2e.ts";

const README = Deno.readTextFileSync(join(ROOT, "README.md"));
const PAGES = [join(ROOT, "README.md"), ...filesUnder(join(ROOT, "docs")).filter((path) => path.endsWith(".md"))];

/** Dates, times, pids and lengths differ from run to run. */
function blur(text: string): string {
  return text.replace(/(\d{4}-\d\d-\d\d )?\d\d:\d\d(:\d\d)?/g, "TIME").replace(/#\d+/g, "#PID").replace(
    /held \d+s/g,
    "held Ns",
  ).trim();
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
  const anchors = (page: string) =>
    [...Deno.readTextFileSync(page).matchAll(/^#+ (.*)$/gm)]
      .map(([, title]) => title.toLowerCase().replace(/[^\w -]/g, "").replaceAll(" ", "-"));
  const broken = PAGES.flatMap((page) =>
    [...Deno.readTextFileSync(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)].filter(([, file, anchor]) => {
      const target = file ? join(dirname(page), file) : page;
      return !existsSync(target) || (anchor && !anchors(target).includes(anchor));
    }).map(([link]) => `${page}: ${link}`)
  );
  assert.deepEqual(broken, []);
});

Deno.test("every source path that the manual names exists", () => {
  const named = PAGES.flatMap((page) => {
    // The architecture leaves out "src/". On the other pages, "src/auth" and "src/schema.ts" are a user's files.
    const form = page.endsWith("architecture.md")
      ? /^(?!@)[\w./-]+(\/|\.ts|\.md)$/
      : /^(scripts|tests|docs)\/[a-z_./-]*$|^src\/[a-z_./-]*\/([a-z_]+\.ts)?$|^main\.ts$/;
    return [...Deno.readTextFileSync(page).matchAll(/(?<=`)[^`\s]+/g)].map(([word]) => word).filter((word) =>
      form.test(word)
    );
  });
  assert.ok(named.length > 100);
  assert.deepEqual(named.filter((path) => !existsSync(join(ROOT, path)) && !existsSync(join(ROOT, "src", path))), []);
});

Deno.test("the architecture lists every folder of the source", () => {
  const page = Deno.readTextFileSync(join(ROOT, "docs/architecture.md"));
  const folders = [...Deno.readDirSync(join(ROOT, "src"))].map(({ name }) => name);
  assert.deepEqual(folders.filter((folder) => !page.includes(`\n| \`${folder}/\` `)), []);
});
