import assert from "node:assert/strict";
import { callOf } from "../../../src/harnesses/opencode/tools.ts";
import { runPlugin } from "../run_plugin.ts";

// Calls the plugin as opencode does, in a process of its own, where `muxbus` is `script`.
async function drive(script: string | undefined, calls: string) {
  const driver = `import { Muxbus } from "./plugin.js";
    const hooks = await Muxbus({ directory: "/project" });
    const message = { message: { id: "msg_1", sessionID: "s" }, parts: [{ id: "prt_0123456789", type: "text" }] };
    const result = { title: "ls", output: "a large output" };
    const event = (type, status) => void hooks.event({ event: { type, properties: { sessionID: "s", status } } });
    let denied;
    ${calls}
    await hooks.dispose();
    console.log(JSON.stringify({ parts: message.parts, output: result.output, denied }));`;
  const { printed, log } = await runPlugin("opencode", "plugin.js", { driver, script });
  return { ...printed, log };
}

const TURN = `await hooks["chat.message"]({ sessionID: "s" }, message);
  await hooks["tool.execute.before"]({ tool: "edit" }, { args: {} }).catch((error) => denied = error.message);
  await hooks["tool.execute.after"]({ tool: "bash" }, result);`;

Deno.test("the plugin passes events on one at a time and in order, without repeats of busy", async () => {
  const { log } = await drive(
    `mkdir running || exit; cat >>log; echo >>log; rmdir running`,
    `event("session.created"); event("message.updated");
    for (const type of ["busy", "busy", "idle", "busy"]) event("session.status", { type });
    event("permission.asked"); event("session.idle");`,
  );
  assert.deepEqual(
    log.map(({ hook, event }) => event?.type ?? hook),
    ["init", "session.created", "session.status", "session.status", "permission.asked", "session.idle", "dispose"],
  );
  assert.ok(log.every(({ cwd }) => cwd === "/project"));
});

Deno.test("the plugin tells of a tool that failed, and of no other change of a part", async () => {
  const { log } = await drive(
    "cat >>log; echo >>log",
    `for (const status of ["running", "completed", "error"]) {
      const part = { type: "tool", tool: "bash", sessionID: "s", callID: status, state: { status } };
      await hooks.event({ event: { type: "message.part.updated", properties: { part } } });
    }`,
  );
  assert.deepEqual(log.slice(1, -1).map(({ hook, input }) => [hook, input.callID]), [["tool.failed", "error"]]);
});

Deno.test("the plugin leaves out the idle before a queued prompt's turn, and no other", async () => {
  const idles = async (then: string) => {
    const { log } = await drive(
      "cat >>log; echo >>log",
      `event("session.status", { type: "busy" });
      await hooks["chat.message"]({ sessionID: "s" }, message);
      const idle = hooks.event({ event: { type: "session.idle", properties: { sessionID: "s" } } });
      ${then}
      await idle;`,
    );
    return log.filter(({ event }) => event?.type === "session.idle").length;
  };
  assert.deepEqual(await Promise.all([idles(`event("session.status", { type: "busy" });`), idles("")]), [0, 1]);
});

Deno.test("the plugin hands context to the model and throws a denial", async () => {
  const { parts, output, denied, log } = await drive(
    `cat >>log; echo >>log; tail -1 log | grep -q execute.before && echo '{"deny":"held"}' || echo '{"context":"news"}'`,
    TURN,
  );
  const { id, ...part } = parts[1];
  assert.ok(id > parts[0].id);
  assert.deepEqual(part, { sessionID: "s", messageID: "msg_1", type: "text", text: "news", synthetic: true });
  assert.deepEqual([output, denied], ["a large output\n\nnews", "held"]);
  assert.doesNotMatch(JSON.stringify(log), /a large output/);
});

Deno.test("after a call the plugin passes on what the call used, and no contents", async () => {
  const patchText = "*** Begin Patch\r\n*** Update File: a\r\n*** Move to: b\r\n@@\r\n+contents\r\n*** End Patch";
  const calls = [
    ["write", { filePath: "a", content: "contents" }],
    ["edit", { filePath: "a", oldString: "contents", newString: "new contents" }],
    ["bash", { command: "ls", workdir: "src" }],
    ["apply_patch", { patchText }],
  ];
  const { log } = await drive(
    "cat >>log; echo >>log",
    `for (const [tool, args] of ${JSON.stringify(calls)}) {
      await hooks["tool.execute.before"]({ tool, callID: tool }, { args });
      await hooks["tool.execute.after"]({ tool, callID: tool, args }, result);
    }`,
  );
  const [before, after] = ["before", "after"].map((time) => log.filter(({ hook }) => hook === `tool.execute.${time}`));
  assert.equal(after.length, calls.length);
  assert.deepEqual(after.map(callOf), before.map(callOf));
  assert.doesNotMatch(JSON.stringify(after), /contents/);
});

Deno.test("a muxbus that is gone, crashes, babbles or hangs denies nothing", async () => {
  const hangsOnce = "grep -q execute.before && exec sleep 600";
  await Promise.all([undefined, "kill -ABRT $$", "echo nonsense", "echo null", hangsOnce].map(async (script) => {
    const { parts, output, denied } = await drive(script, TURN);
    assert.deepEqual([parts.length, output, denied], [1, "a large output", undefined]);
  }));
});

Deno.test("the plugin passes on a reply before a queued prompt and at the end, and no summary or remark", async () => {
  const { log } = await drive(
    "cat >>log; echo >>log",
    `const say = (id, text, info) => {
      const update = (more) => hooks.event({
        event: { type: "message.updated", properties: { info: { id, sessionID: "s", role: "assistant", ...info, ...more } } },
      });
      update();
      hooks["experimental.text.complete"]({ sessionID: "s", messageID: id }, { text });
      update({ time: { completed: 1 } });
    };
    event("session.status", { type: "busy" });
    say("a", "a remark", { finish: "tool-calls" });
    event("session.idle");
    event("session.status", { type: "retry" });
    await hooks["chat.message"]({ sessionID: "s" }, message);
    say("b", "the first", { finish: "stop", parentID: "msg_0" });
    say("c", "the second", { finish: "stop", parentID: "msg_1" });
    say("d", "a summary", { finish: "stop", summary: true });
    await hooks.event({ event: { type: "session.idle", properties: { sessionID: "s" } } });`,
  );
  assert.deepEqual(
    log.slice(2, -1).map(({ hook, event, answer }) => [event?.properties.status?.type ?? event?.type ?? hook, answer]),
    [
      ["session.idle", undefined],
      ["retry", undefined],
      ["chat.message", undefined],
      ["answered", "the first"],
      ["session.idle", "the second"],
    ],
  );
});

Deno.test("the plugin leaves out a request for permission that is granted at once, and no other", async () => {
  const { log } = await drive(
    "cat >>log; echo >>log",
    `for (const id of ["auto", "open"]) void hooks.event({ event: { type: "permission.asked", properties: { id } } });
    void hooks.event({ event: { type: "permission.replied", properties: { requestID: "auto" } } });`,
  );
  assert.deepEqual(log.flatMap(({ event }) => event?.properties ?? []), [{ id: "open" }, { requestID: "auto" }]);
});
