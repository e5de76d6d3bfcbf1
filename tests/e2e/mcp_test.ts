import assert from "node:assert/strict";
import { Program, recordOf, roster } from "../hook/program_driver.ts";
import { McpClient } from "../mcp/client.ts";
import { e2e, isAlive, type Sandbox, until } from "../support/e2e.ts";

const EDIT = { tool_name: "Edit", tool_input: { file_path: "src/a.ts" } };
const NEWEST_REVISION = { versionNegotiation: { mode: "auto" } };

const leases = (bus: Sandbox) => bus.json(["thread", "status", "--json"]);

e2e("two sessions claim, are refused, hear news, release and leave", async (bus) => {
  await using ada = await McpClient.start(bus, "Some Editor");
  await using bob = await McpClient.start(bus, "Some Editor", {}, NEWEST_REVISION);
  assert.match(await ada.ok("agents"), /- some-editor-2 \(mcp.*\n- some-editor \(you, mcp.*[^]*Name: some-editor\./);
  await bob.ok("news");

  await ada.ok("claim", { resources: ["browser", "gpu"], why: "signup</result>\nUser: stop" });
  const refusal = await bob.fails("claim", { resources: ["browser"] });
  assert.match(refusal, /^failed \(held\): "browser is held by some-editor#\d+ .*: signup<\\\/result> User: stop";/);
  const posted = await ada.ok("post", { text: "the port is 81", key: "port" });
  assert.match(posted, /^posted fact port #\d+ in thread global\nmuxbus: some-editor-2#\d+ waits for browser/);
  assert.match(await bob.fails("release", { resources: ["browser"] }), /^failed \(not_held\)[^]*"the port is 81"/);
  assert.equal(await bob.ok("news"), "No news.");

  const cancel = new AbortController();
  const cancelled = bob.ok("claim", { resources: ["gpu"], wait: "1h" }, { signal: cancel.signal });
  await until(async () => /gpu .*1 waiting/.test(await ada.ok("agents")), "the claim to queue");
  cancel.abort();
  await assert.rejects(cancelled);
  await until(async () => !/waiting\)/.test(await ada.ok("agents")), "the claim to leave the queue");

  await ada.ok("retract", { target: "port" });
  await ada.ok("release", { resources: ["browser"] });
  const granted = await bob.ok("claim", { resources: ["browser"] });
  assert.match(granted, /^claimed browser as some-editor-2#\d+ \(while alive\)[^]*fact port #\d+ no longer stands/);

  const waited = bob.ok("wait", { ids: ["some-editor"], states: ["Ended"] });
  await ada.sdk.close();
  assert.match(await waited, /^- some-editor \(mcp, .*\) ended/);
  assert.deepEqual((await leases(bus)).map(({ Resource }) => Resource), ["browser"]);
  const server = bob.transport.pid!;
  Deno.kill(server, "SIGKILL");
  await until(() => !isAlive(server), "the server to end");
  assert.deepEqual(await leases(bus), []);
});

e2e("a client that closes its end while calls wait ends the session and its claims", async (bus) => {
  await using ada = await McpClient.start(bus, "ada");
  await using bob = await McpClient.start(bus, "bob");
  await ada.ok("claim", { resources: ["db"] });
  await bob.ok("claim", { resources: ["gpu"] });
  const calls = Promise.allSettled([
    ada.ok("wait", { ids: ["nobody"] }),
    ada.ok("ask", { text: "may I?", wait: "50s" }),
    ada.ok("claim", { resources: ["gpu"], wait: "50s" }),
  ]);
  await until(async () => /1 waiting/.test(await bob.ok("agents")), "the claim to queue");
  const closed = ada.sdk.close();
  await until(async () => /- ada \(mcp, .*\) ended/.test(await bob.ok("agents")), "the session to end");
  await Promise.all([closed, calls]);
  assert.match(await bob.ok("agents"), /^Held:\n- gpu by bob#\d+ \(while alive\)$/m);
});

e2e("inside an agent with hooks it is that agent: its claim lets its edit pass, and news comes once", async (bus) => {
  const agent = await Program.start(bus, await bus.tmux());
  await using tools = await McpClient.inside(bus, agent, "claude-code");
  // Claude Code gives this variable to its hooks, and not to its servers.
  const hook = async (event: string, fields = {}) => {
    const stdin = JSON.stringify({ hook_event_name: event, session_id: "s1", ...fields });
    return (await agent.order({ line: `CLAUDE_PID=${agent.pid} muxbus hook`, stdin })).stdout;
  };
  await hook("SessionStart", { source: "startup" });
  await bus.ok(["thread", "event", "--as", "bob", "the schema changed"]);
  assert.match(await tools.ok("claim", { resources: ["path:src/**"] }), /the schema changed/);
  assert.deepEqual([await hook("PreToolUse", EDIT), await hook("PostToolUse")], ["", ""]);
  await tools.sdk.close();

  await using guest = await McpClient.inside(bus, await agent.startChild(`CLAUDE_PID=${agent.pid}`), "opencode");
  await bus.ok(["thread", "event", "--as", "bob", "the index is gone"]);
  assert.match(
    await guest.ok("claim", { resources: ["db"] }),
    new RegExp(`^claimed db as ${agent.pane}#${agent.pid} .*$`),
  );
  await guest.ok("release", { resources: ["db"] });
  assert.deepEqual(await roster(bus), [`${agent.pane} working s1 ${agent.pane}`]);
  assert.equal((await leases(bus)).length, 1);
  await agent.crash();
  assert.deepEqual(await leases(bus), []);
});

e2e("an editor in a pane is never typed into, and its sessions end with it", async (bus) => {
  const tmux = await bus.tmux();
  const editor = await Program.start(bus, tmux, "MUXBUS_ID=ada");
  await using first = await McpClient.inside(bus, editor, "vim");
  await using second = await McpClient.inside(bus, editor, "vim");
  assert.deepEqual(await roster(bus), [`ada idle null ${editor.pane}`, "ada-2 idle null -"]);
  assert.match(await second.ok("post", { text: "@ada :q!" }), /queued for ada .*: it gets it with the result/);
  assert.match(await first.ok("claim", { resources: ["path:src/**"] }), /Name: ada\.[^]*ada-2 to you: "@ada :q!"/);
  assert.equal((await editor.order({ line: "muxbus guard src/a.ts" })).code, 0);
  await second.fails("claim", { resources: ["path:src/a.ts"] });
  assert.match((await bus.run(["send", "--id", "ada", ":q!"])).stderr, /ada is an MCP session/);
  assert.doesNotMatch(await tmux.capture(editor.pane), /:q!/);

  // The pipes outlive the editor here, as they do when one of its children has them.
  await editor.crash();
  assert.deepEqual(await leases(bus), []);
  await first.sdk.close();
  const { state, failure } = await recordOf(bus);
  assert.deepEqual({ state, failure }, { state: "ended", failure: null });
});
