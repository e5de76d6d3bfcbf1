import assert from "node:assert/strict";
import { BINARY } from "../../scripts/lib/project.ts";
import { assertRefused } from "../cli/refusal.ts";
import { e2e, TARGET } from "../support/e2e.ts";

e2e("the binary, copied alone, runs with no Deno on PATH", async (bus) => {
  const script = `mkdir alone && cp "$BINARY" alone/ && cd alone && export PATH=/nowhere &&
    ./muxbus --version && ./muxbus thread post --as 日本 hello && ./muxbus thread log && ./muxbus --help`;
  const { code, stdout, stderr } = await bus.sh(script, { env: { BINARY } });
  assert.deepEqual([code, stderr], [0, ""]);
  assert.match(stdout, /^muxbus \d+\.\d+\.\d+ \(deno .*\n.*hello\n.*日本#\d+ +hello\nUSAGE/);
}, { skip: TARGET !== "binary" && "it is about the binary" });

e2e("help is there in each spelling, and touches no store", async (bus) => {
  const { stdout } = await bus.ok(["thread", "post", "--help"]);
  assert.match(stdout, /^USAGE\n {2}muxbus thread post TEXT.*\nEXAMPLES\n {2}muxbus thread post /s);
  assert.equal((await bus.ok(["help", "thread", "post"])).stdout, stdout);
  assert.equal((await bus.ok(["thread", "post", "--nonsense", "-h"])).stdout, stdout);
  assert.throws(() => Deno.statSync(bus.state), Deno.errors.NotFound);
});

e2e("bad usage exits 2 and a refusal 1, each with one line", async (bus) => {
  await assertRefused(bus, ["thread", "log", "--limti", "5"], 2, /did you mean --limit\?/);
  await assertRefused(bus, ["thread", "log", "--since", "soon"], 2, /--since: "soon" is not a duration/);
  await assertRefused(bus, ["thread", "new", "web", "app"], 2, /unexpected word "app"/);
  await assertRefused(bus, ["thread", "list", "--thread", "web"], 2, /unknown flag --thread/);
  await assertRefused(bus, ["thread", "post"], 1, /TEXT is missing/);
  await assertRefused(bus, ["thread", "statsu"], 1, /did you mean `muxbus thread status`/);
  await assertRefused(bus, ["post", "hello"], 2, /did you mean `muxbus thread post`/);
  await assertRefused(bus, ["rm", "web"], 2, /did you mean `muxbus thread rm`/);
});

e2e("with --json, and only then, an error is also an object with a code", async (bus) => {
  const { code, stdout } = await bus.run(["thread", "log", "--thread", "globl", "--json"]);
  const { error } = JSON.parse(stdout);
  assert.deepEqual([code, error.code, error.suggestion], [1, "unknown_thread", "global"]);
  await assertRefused(bus, ["thread", "log", "--thread", "globl", "--json=false"], 1, /no thread globl/);
});

e2e("piping into head is quiet", async (bus) => {
  // More than a pipe holds, so that the write must fail.
  for (let n = 0; n < 2; n++) await bus.ok(["thread", "post", "--as", "ada", `${"x\n".repeat(16_000)}`]);
  const { code, stdout, stderr } = await bus.sh("set -o pipefail; muxbus thread log | head -1");
  assert.deepEqual([code, stderr], [0, ""]);
  assert.match(stdout, /^.* x\n$/);
});

e2e("colour shows on a terminal, unless NO_COLOR is set or the output is piped", async (bus) => {
  await bus.ok(["thread", "event", "--as", "ada", "hello"]);
  const tmux = await bus.tmux();
  const coloured = async (line: string) => {
    const pane = await tmux.newWindow(`MUXBUS_THREAD=global ${line}; exec cat`);
    await tmux.waitFor(pane, "hello");
    return (await tmux.run("capture-pane", "-p", "-e", "-t", pane)).includes("\x1b[");
  };
  const lines = ["muxbus thread log", "NO_COLOR=1 muxbus thread log", "muxbus thread log | cat"];
  assert.deepEqual(await Promise.all(lines.map(coloured)), [true, false, false]);
});

e2e("a variable that is not UTF-8 does no harm", async (bus) => {
  const { code, stdout, stderr } = await bus.sh(String.raw`LEGACY=$'caf\xe9' muxbus thread post --as ada hello`);
  assert.deepEqual([code, stderr], [0, ""]);
  assert.match(stdout, /hello/);
});

e2e("a running command goes on when its working directory is removed", async (bus) => {
  const script = `mkdir gone && cd gone && muxbus thread with db --as ada --ttl 1m -- rmdir "$PWD"`;
  const { code, stderr } = await bus.sh(script);
  assert.equal(code, 0, stderr);
  assert.deepEqual((await bus.json(["thread", "log", "--json"])).map((message) => message.Kind), ["claim", "release"]);
});
