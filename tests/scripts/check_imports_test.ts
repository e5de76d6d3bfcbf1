import assert from "node:assert/strict";
import { checkImports } from "../../scripts/check_imports.ts";
import { withFiles } from "../support/files.ts";

const check = (files: Record<string, string>) => withFiles(files, checkImports);

Deno.test("a project that keeps the layout passes", async () => {
  const problems = await check({
    "main.ts": 'await import("./src/cli/a.ts");',
    "src/cli/a.ts": 'import "../store/a.ts"; console.log(1);',
    "src/store/a.ts": 'import "./b.ts"; export type A = Deno.Kv; await Deno.openKv();',
    "src/store/b.ts": 'import type { A } from "./a.ts"; export type B = A;',
    "src/harnesses/a.ts": '// console.log\nexport const a = [/"/, "Deno.openKv", `\nconsole.log(${1})`];',
    "src/platform/stdio.ts": "Deno.stdout.writeSync(new Uint8Array());",
  });
  assert.deepEqual(problems, []);
});

Deno.test("an upward import is caught in every form", async () => {
  const problems = await check({
    "src/leases/a.ts": "export type A = 1;",
    "src/threads/dynamic.ts": 'await import("../leases/a.ts");',
    "src/threads/export.ts": 'export * from "../leases/a.ts";',
    "src/threads/static.ts": 'import "../leases/a.ts";',
    "src/threads/type.ts": 'import type { A } from "../leases/a.ts";',
  });
  assert.deepEqual(
    problems,
    [
      ...["dynamic", "export", "static", "type"]
        .map((form) => `src/threads/${form}.ts: imports src/leases/a.ts, which is not below it`),
      "src/threads/dynamic.ts:1: uses import, but only main.ts, src/cli/ may load code on demand",
    ],
  );
});

Deno.test("code outside the layers is caught", async () => {
  assert.deepEqual(
    await check({ "src/cli/a.ts": 'import "../../tests/a.ts";', "tests/a.ts": "", "src/utils/a.ts": "" }),
    [
      "src/cli/a.ts: imports tests/a.ts, which is not below it",
      "src/utils/a.ts: is in no layer; move it, or add its folder to scripts/check_imports.ts",
    ],
  );
});

Deno.test("an import cycle is caught", async () => {
  const problems = await check({
    "src/cli/a.ts": 'import "./b.ts";',
    "src/cli/b.ts": 'import "./c.ts";',
    "src/cli/c.ts": 'import "./a.ts";',
  });
  assert.deepEqual(problems, ["import cycle: src/cli/a.ts -> src/cli/b.ts -> src/cli/c.ts -> src/cli/a.ts"]);
});

Deno.test("Deno KV outside the store is caught", async () => {
  assert.deepEqual(await check({ "src/cli/a.ts": "/*\n*/\nawait Deno.openKv();\nlet kv: Deno.Kv;" }), [
    "src/cli/a.ts:3: uses Deno.openKv, but only src/store/ may touch Deno KV",
    "src/cli/a.ts:4: uses Deno.Kv, but only src/store/ may touch Deno KV",
  ]);
});

Deno.test("printing from a layer that may not is caught", async () => {
  const problems = await check({
    "src/daemon/a.ts": "`${console.error(1)}`;",
    "src/platform/a.ts": "Deno.stdout;\nDeno.stderr;",
  });
  assert.deepEqual(problems.map((problem) => problem.split(",")[0]), [
    "src/daemon/a.ts:1: uses console.error",
    "src/platform/a.ts:1: uses Deno.stdout",
    "src/platform/a.ts:2: uses Deno.stderr",
  ]);
});

Deno.test("asking this process in place of the caller is caught", async () => {
  const problems = await check({
    "src/platform/process/own.ts": "export const own = [Deno.pid, Deno.cwd(), Deno.env];",
    "src/platform/lock.ts": 'import "./process/own.ts";',
    "src/hook/a.ts": "Deno.pid;\nDeno.ppid;\nDeno.cwd();\nprocess.env;\nthisProcess({});\nDeno.stdin;\nDeno.exit(0);",
    "src/ops/a.ts": 'import "../platform/process/own.ts";\nconst pid = agent.process.pid;',
  });
  assert.deepEqual(problems.map((problem) => problem.split(",")[0]).sort(), [
    "src/hook/a.ts:1: uses Deno.pid",
    "src/hook/a.ts:2: uses Deno.ppid",
    "src/hook/a.ts:3: uses Deno.cwd",
    "src/hook/a.ts:4: uses process.env",
    "src/hook/a.ts:5: uses thisProcess",
    "src/hook/a.ts:6: uses Deno.stdin",
    "src/hook/a.ts:7: uses Deno.exit",
    "src/ops/a.ts: imports src/platform/process/own.ts",
  ]);
});

Deno.test("a view that opens a transaction or runs muxbus is caught", async () => {
  const problems = await check({
    "src/board/a.ts": "await context.store.read(work);\nselfCommand();",
    "src/cli/a.ts": "await store.transact(work);",
    "src/ops/a.ts": "await store.read(work), await store.transact(work);",
  });
  assert.deepEqual(problems.map((problem) => problem.split(",")[0]), [
    "src/board/a.ts:1: uses store.read",
    "src/board/a.ts:2: uses selfCommand",
    "src/cli/a.ts:1: uses transact",
  ]);
});

Deno.test("knowledge of a coding agent or a multiplexer outside its folder is caught", async () => {
  const problems = await check({
    "src/harnesses/harnesses.ts": 'import "./pi/pi.ts";',
    "src/harnesses/pi/pi.ts": 'export const PI = [env.PI_PID, kind === "pi"];',
    "src/panes/tmux/tmux.ts": "",
    "src/panes/typing/a.ts": 'if (pane.mux === "tmux") use(env.TMUX_PANE);\n["PI_PID", PID, PIPE];',
    "src/ops/a.ts": 'import "../harnesses/pi/pi.ts";\n// TMUX_PANE\nconst hint = "run this in tmux";',
  });
  assert.deepEqual(problems.map((problem) => problem.split(",")[0]).sort(), [
    "src/ops/a.ts: imports src/harnesses/pi/pi.ts",
    'src/panes/typing/a.ts:1: uses === "tmux"',
    "src/panes/typing/a.ts:2: uses PI_PID",
  ]);
});

Deno.test("an empty project does not pass", async () => {
  assert.match((await check({})).join(), /^no source files/);
});
