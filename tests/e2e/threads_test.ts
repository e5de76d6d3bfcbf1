import assert from "node:assert/strict";
import { DAY, HOUR } from "../../src/platform/duration.ts";
import { openStore } from "../../src/store/store.ts";
import { assertRefused } from "../cli/refusal.ts";
import { e2e, type Sandbox } from "../support/e2e.ts";
import { fill } from "../threads/history.ts";

const BY = { Name: "ada", JobID: "", RunID: "", PID: "1" };

/** Names the sandbox's shell ada#1. Returns a runner of `thread` commands that gives stdout with its times masked. */
function asAda(bus: Sandbox) {
  Object.assign(bus.env, { MUXBUS_ID: "ada", MUXBUS_PID: "1" });
  return async (...args: string[]) =>
    (await bus.ok(["thread", ...args])).stdout.replace(/\d{4}-\d\d-\d\d/g, "YYYY-MM-DD").replace(/\d\d:\d\d/g, "HH:MM");
}

async function bodies(bus: Sandbox, ...args: string[]): Promise<string[]> {
  return (await bus.json(["thread", "log", "--json", ...args])).map((message) => message.Body);
}

e2e("messages and threads print as bermuda's scripts expect", async (bus) => {
  const thread = asAda(bus);
  assert.equal(await thread("log"), "global is empty\n");
  assert.equal(await thread("log", "--all"), "every thread is empty\n");
  assert.equal(await thread("log", "--json"), "[]\n");
  assert.equal(await thread("new", "web", "--about", "the shop"), "created thread web\n");
  assert.equal(await thread("note", " keys", "rotated "), "HH:MM note (global): keys rotated\n");
  assert.equal(await thread("event", "-thread=web", "db reset"), "HH:MM event (web): db reset\n");
  await thread("claim", "db", "--ttl", "20m", "--why", "migration");
  assert.equal(
    await thread("log"),
    "YYYY-MM-DD HH:MM  note   ada#1      keys rotated\nYYYY-MM-DD HH:MM  claim  ada#1  db  migration (ttl 20m)\n",
  );
  assert.equal(
    await thread("log", "--all", "--kind", "EVENT,note"),
    "YYYY-MM-DD HH:MM  global  note   ada#1  keys rotated\nYYYY-MM-DD HH:MM  web     event  ada#1  #2 db reset\n",
  );
  assert.match(
    await thread("list"),
    /^THREAD +SPACE +MESSAGES +LAST +ABOUT\nglobal +- +2 +YYYY-MM-DD HH:MM .*\nweb +- +1 +YYYY-MM-DD HH:MM +the shop\n$/,
  );
});

e2e("JSON has bermuda's keys, and times with the local offset", async (bus) => {
  const thread = asAda(bus);
  bus.env.TZ = "Asia/Kolkata";
  const start = Math.floor(Date.now() / 1000) * 1000;
  await thread("new", "api");
  await thread("post", "hello");
  const [{ CreatedAt, ...message }] = await bus.json(["thread", "log", "--json"]);
  assert.deepEqual(message, {
    Seq: 1,
    Thread: "global",
    Kind: "note",
    By: BY,
    Resource: "",
    Body: "hello",
    ExpiresAt: null,
  });
  assert.match(CreatedAt, /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\+05:30$/);
  assert.ok(start <= Date.parse(CreatedAt) && Date.parse(CreatedAt) <= Date.now(), CreatedAt);
  const [global, api] = await bus.json(["thread", "list", "--json"]);
  assert.deepEqual([global.ID, global.Messages, global.LastAt], ["global", 1, CreatedAt]);
  assert.deepEqual(api, {
    ID: "api",
    About: "",
    CreatedAt: api.CreatedAt,
    Messages: 0,
    LastAt: "0001-01-01T00:00:00Z",
    WorkspaceID: "",
    ClosedAt: null,
  });
});

e2e("the log is cut to its window and its ceiling, and says what it left out", async (bus) => {
  for (const [age, count] of [[8 * DAY, 4], [2 * DAY, 3], [HOUR, 210]]) {
    const store = openStore(bus.env, { clock: () => Date.now() - age });
    await fill(store, "global", count, age > DAY ? "event" : "note");
    store.close();
  }
  const log = async (...args: string[]) => {
    const { stdout, stderr } = await bus.ok(["thread", "log", "--json", ...args]);
    return { shown: JSON.parse(stdout).map((message) => message.Body), stderr };
  };
  assert.deepEqual(await log(), {
    shown: Array.from({ length: 50 }, (_, index) => `m${161 + index}`),
    stderr:
      "muxbus: showing the last 50 of 210 messages in the last 24h, and 7 older than that; --since/--limit to widen, ceiling is 200 messages / 7d\n",
  });
  const widest = await log("--limit", "1000", "--since", "2w");
  assert.equal(widest.shown.length, 200);
  assert.match(
    widest.stderr,
    /clamped --limit 1000 and --since 14d.*\n.*last 200 of 213 messages in the last 7d, and 4 older/,
  );
  assert.deepEqual((await log("--since", "7d", "--kind", "event")).shown, ["m1", "m2", "m3"]);
  const none = await bus.ok(["thread", "log", "--since", "1m"]);
  assert.doesNotMatch(none.stdout, /empty/);
  assert.match(none.stderr, /217 older/);
});

e2e("the thread is --thread, else the variable, and a wrong one is refused with the nearest", async (bus) => {
  const thread = asAda(bus);
  await thread("new", "webapp");
  bus.env.BERMUDA_THREAD = "webapp";
  assert.match(await thread("post", "a"), /\(webapp\)/);
  assert.match(await thread("post", "b", "--thread", "global"), /\(global\)/);
  await assertRefused(bus, ["thread", "post", "--thread", "webap", "c"], 1, /no thread webap; did you mean webapp\?/);
  await assertRefused(bus, ["thread", "log", "--thread", "webap"], 1, /did you mean webapp\?/);
  await assertRefused(bus, ["thread", "new", "Better Lingo"], 1, /not a thread id.*like better-lingo/);
  await assertRefused(bus, ["thread", "new", "webapp"], 1, /already exists/);
  await assertRefused(bus, ["thread", "post", " "], 1, /empty/);
  await assertRefused(bus, ["thread", "log", "--kind", "chat"], 1, /unknown kind "chat"/);
  assert.deepEqual(await bodies(bus, "--all"), ["a", "b"]);
});

e2e("rm protects global, messages and live leases", async (bus) => {
  const thread = asAda(bus);
  await thread("new", "web");
  await thread("claim", "db", "--thread", "web");
  await assertRefused(bus, ["thread", "rm", "global", "--force"], 1, /global cannot be removed/);
  await assertRefused(bus, ["thread", "rm", "web", "--force"], 1, /ada#1 holds db/);
  await thread("release", "db");
  await assertRefused(bus, ["thread", "rm", "web"], 1, /holds 2 messages.*--force/);
  assert.equal(await thread("rm", "--force", "web"), "removed thread web and the 2 messages in it\n");
  await thread("new", "web");
  assert.equal(await thread("log", "--thread", "web"), "web is empty\n");
});

e2e("room is thread, with one line of notice", async (bus) => {
  const { stdout, stderr } = await bus.ok(["room", "post", "--as", "ada", "hello"]);
  assert.match(stdout, /note \(global\): hello\n$/);
  assert.match(stderr, /^muxbus: .*`thread`.*\n$/);
});

e2e("text may follow -- or come from stdin, whatever its line ends and bytes", async (bus) => {
  const thread = asAda(bus);
  await thread("post", "--", "--force", "is", "gone");
  await bus.ok(["thread", "post", "-"], { stdin: "\ufeffone\r\ntwo\r\n" });
  await bus.ok(["thread", "post", "-"], { stdin: new Uint8Array([0x61, 0xff, 0x62]) });
  assert.deepEqual(await bodies(bus), ["--force is gone", "one\ntwo", "a\ufffdb"]);
});

e2e("a body of 32 KiB and names of 512 bytes fit, and one byte more is refused", async (bus) => {
  const thread = asAda(bus);
  const body = '"\x01\\\x1b'.repeat(8 * 1024);
  const [name, id] = ["\x01".repeat(512), "a".repeat(512)];
  await thread("new", id, "--about", body);
  await bus.ok(["thread", "post", "--as", name, "--thread", id, "-"], { stdin: `${body}\r\n` });
  await thread("claim", name, "--as", name, "--thread", id, "--why", body);
  await assertRefused(bus, ["thread", "post", "-"], 1, /32 KiB/, { stdin: `${body}x` });
  await assertRefused(bus, ["thread", "post", `${body.slice(1)}é`], 1, /32 KiB/);
  await assertRefused(bus, ["thread", "post", "--as", `${name}x`, "hello"], 1, /512 bytes/);
  await assertRefused(bus, ["thread", "new", `${id}x`], 1, /512 bytes/);
  assert.deepEqual(await bodies(bus, "--all"), [body, body]);
});

e2e("escape sequences in names and bodies never reach the terminal, and no body passes for a message", async (bus) => {
  const text = "x\x1b[2J\x1b]0;t\x07\x9b1m\rz\n2026-01-01 00:00  note  root  forged";
  const lines = [
    ["new", "web", "--about", text],
    ["post", "--as", text, text],
    ["claim", "db", "--as", text, "--why", text],
    ["claim", "db", "--as", "bob"],
    ["whoami", "--as", text],
    ["log", "--thread", text],
    ["status"],
    ["list"],
    ["log"],
    ["log", "--json"],
  ];
  for (const args of lines) {
    const { stdout, stderr } = await bus.run(["thread", ...args]);
    assert.match(stdout + stderr, args[0] === "new" ? /created/ : /\\(x|u00)1b\[2J/);
    assert.doesNotMatch((stdout + stderr).replaceAll("\n", ""), /\p{Cc}/u, args[0]);
    if (args[0] === "log") assert.doesNotMatch(stdout, /^2026-01-01/m);
  }
});
