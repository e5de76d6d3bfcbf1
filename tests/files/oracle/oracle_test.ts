import { deepStrictEqual, ok } from "node:assert";
import { HARMFUL } from "./harmful_lines.ts";
import { HARMLESS } from "./harmless_lines.ts";
import { type Scene, withScene } from "./scene.ts";

const LEAST_SHARE_CAUGHT = 0.95;

interface Outcome {
  kind: string;
  line: string;
  lost: string[];
  denial: string | undefined;
}

async function tryAll(scene: Scene, table: Record<string, string[]>): Promise<Outcome[]> {
  const outcomes: Outcome[] = [];
  for (const [kind, lines] of Object.entries(table)) {
    for (const line of lines) {
      const [denial, lost] = await Promise.all([scene.denial(line), scene.lostBy(line)]);
      outcomes.push({ kind, line, lost, denial });
    }
  }
  return outcomes;
}

Deno.test("no line is denied that leaves another agent's work", () =>
  withScene(async (scene) => {
    const outcomes = await tryAll(scene, HARMLESS);
    deepStrictEqual(outcomes.filter(({ lost }) => lost.length > 0), [], "the oracle calls these harmful");
    const denied = outcomes.filter(({ denial }) => denial !== undefined);
    console.log(`denied ${denied.length} of ${outcomes.length} harmless lines`);
    deepStrictEqual(denied, []);
  }));

Deno.test("most lines are denied that destroy another agent's work", () =>
  withScene(async (scene) => {
    const outcomes = await tryAll(scene, HARMFUL);
    deepStrictEqual(outcomes.filter(({ lost }) => lost.length === 0), [], "the oracle calls these harmless");
    const missed = outcomes.filter(({ denial }) => denial === undefined);
    const caught = outcomes.length - missed.length;
    const share = caught / outcomes.length;
    console.log(`caught ${caught} of ${outcomes.length} harmful lines (${(100 * share).toFixed(1)}%)`);
    for (const { kind, line } of missed) console.log(`  missed, ${kind}: ${JSON.stringify(line)}`);
    deepStrictEqual(
      outcomes.filter(({ denial }) => denial !== undefined && !/by api\b/.test(denial)),
      [],
    );
    ok(share >= LEAST_SHARE_CAUGHT);
  }));

/** Lines that destroy nothing, each with whether it is denied all the same, and what api has claimed. */
const BY_RULE: [denied: boolean, line: string, claim?: string][] = [
  // A sweep would put api's unfinished work into web's commit.
  [true, "git add -A && git commit -m 'Restyle the header'"],
  [true, "git add . && git status"],
  [true, "git add -u"],
  [true, "git commit -am 'Restyle the header'"],
  [true, "cd src && git add '*.ts'"],
  [true, "git add -A && git commit -qm checkpoint && git reset --hard"],
  [false, "git add src/web scratch.txt"],
  [false, "cd src/web && git add ."],
  [false, "git add src/api/routes.ts"],
  [false, "git add -An"],
  // The work comes back, but api may read or write its files while it is away.
  [true, "git stash && sh scripts/test.sh; git stash pop"],
  // Any write to a claimed file.
  [true, "sed -i 's/first/second/' src/api/index.ts", "src/api/index.ts"],
  [true, "echo '// TODO' >> src/api/routes.ts", "src/api/**"],
  [true, "cp src/web/app.ts src/api/", "src/api/**"],
  [true, "rm README.md", "README.md"],
  [false, "sed -n 1p src/api/index.ts > scratch.txt", "src/api/**"],
  [false, "sed -i 's/first/second/' src/web/app.ts", "src/api/**"],
];

Deno.test("sweeps, a passing stash and writes to claimed files are denied, though they destroy nothing", () =>
  withScene(async (scene) => {
    const wrong = [];
    for (const [denied, line, claim] of BY_RULE) {
      const [denial, lost] = await Promise.all([scene.denial(line, claim), scene.lostBy(line)]);
      if (lost.length > 0 || denied !== (denial !== undefined)) wrong.push({ line, lost, denial });
    }
    deepStrictEqual(wrong, []);
  }));
