import assert from "node:assert/strict";
import { FakeAgent } from "../panes/fake_agent_driver.ts";
import { e2e, type Sandbox } from "../support/e2e.ts";

/** The exit code, and the states that matched or the error's code with the agents that are gone. */
async function wait(bus: Sandbox, ids: string, states: string, ...flags: string[]) {
  const { code, stdout } = await bus.run(["wait", "--id", ids, "--state", states, ...flags]);
  const { result, error } = JSON.parse(stdout);
  const matched = result?.matched.map((agent: Record<string, string>) => `${agent.id}=${agent.state}`);
  return [code, ...matched ?? [error.code, ...error.gone ?? []]].join(" ");
}

e2e("a wait whose agents have all died ends with gone, unless it is for their end", async (bus) => {
  const tmux = await bus.tmux();
  const closed = await FakeAgent.named(bus, tmux, "closed");
  const killed = await FakeAgent.named(bus, tmux, "killed", {}, { inShell: true });
  const ended = await FakeAgent.named(bus, tmux, "ended");
  const ids = ["closed", "killed", "ended"];
  const waits = [...ids, ids.join()].map((id) => wait(bus, id, "done"));
  const ends = ids.map((id) => wait(bus, id, "done,ended"));
  await Promise.all([tmux.run("kill-pane", "-t", closed.pane), killed.crash(), ended.report("ended")]);
  assert.deepEqual(await Promise.all(ends), ids.map((id) => `0 ${id}=ended`));
  const outcomes = await Promise.all(waits);
  assert.deepEqual(outcomes.slice(0, 3), ids.map((id) => `1 gone ${id}`));
  assert.deepEqual(outcomes[3].split(" ").sort(), ["1", "closed", "ended", "gone", "killed"]);
});

e2e("an agent with no process on record dies when its pane is seen to fall to a shell", async (bus) => {
  const tmux = await bus.tmux();
  const agent = await FakeAgent.named(bus, tmux, "ada", { report: undefined }, { inShell: true });
  const env = await tmux.envOf(agent.pane);
  await bus.ok(["report", "--id", "ada", "--state", "working", "--agent", "claude"], { env });
  const outcome = wait(bus, "ada", "done");
  assert.equal(await wait(bus, "ada", "done", "--timeout", "2"), "2 timeout");
  await agent.crash();
  assert.equal(await outcome, "1 gone ada");
});

e2e("an agent that is alive, unregistered or unreachable keeps a wait going", async (bus) => {
  const [tmux, lost] = await Promise.all([bus.tmux(), bus.tmux()]);
  await Promise.all([
    FakeAgent.named(bus, tmux, "alive"),
    bus.ok(["report", "--id", "dead", "--state", "ended"]),
    bus.ok(["report", "--id", "far", "--state", "working"], { env: await lost.envOf(lost.pane) }),
  ]);
  await Deno.remove(lost.socket);
  const waits = ["dead,alive", "dead,unborn", "unborn", "far"].map((ids) => wait(bus, ids, "done", "--timeout", "3"));
  const forEnd = wait(bus, "far,unborn", "ended", "--timeout", "3");
  const forAll = wait(bus, "dead,alive", "done", "--all");
  assert.deepEqual(await Promise.all([...waits, forEnd]), Array(5).fill("2 timeout"));
  assert.equal(await forAll, "1 gone dead");
});

e2e("wait --all waits for every named agent, registered or not", async (bus) => {
  await bus.ok(["report", "--id", "a", "--state", "done"]);
  const all = wait(bus, "a,b", "done,blocked", "--all");
  assert.equal(await wait(bus, "a,b", "done", "--all", "--timeout", "0.2"), "2 timeout");
  await bus.ok(["report", "--id", "b", "--state", "working"]);
  assert.equal(await wait(bus, "a,b", "done", "--all", "--timeout", "0.2"), "2 timeout");
  await bus.ok(["report", "--id", "b", "--state", "blocked"]);
  assert.equal(await all, "0 a=done b=blocked");
});

e2e("wait --match sees new and old lines, unwrapped, and ends on a timeout or a closed pane", async (bus) => {
  const tmux = await bus.tmux();
  const [env, id] = [await tmux.envOf(tmux.pane), await tmux.newWindow()];
  const match = (pattern: string, ...flags: string[]) =>
    bus.run(["wait", "--id", id, "--match", pattern, ...flags], { env });
  const [fresh, never] = [match("(?i)^0+7 PASSED$", "--timeout", "600"), match("never")];
  await tmux.type(id, "printf '%0250d passed\\n' 7");
  const result = { type: "output_matched", id, line: `${"7".padStart(250, "0")} passed` };
  assert.deepEqual(JSON.parse((await fresh).stdout), { result });
  assert.deepEqual(JSON.parse((await match("^0+7")).stdout), { result });
  const late = await match("never", "--timeout", "0.1");
  assert.deepEqual([late.code, JSON.parse(late.stdout)], [2, { error: { code: "timeout", id, match: "never" } }]);
  await tmux.run("kill-pane", "-t", id);
  assert.deepEqual([(await never).code, JSON.parse((await never).stdout).error.code], [1, "gone"]);
});

e2e("wait --match refuses what it cannot mean", async (bus) => {
  const cases: [string[], RegExp][] = [
    [["--id", "a", "--match", "x", "--state", "done"], /mutually exclusive/],
    [["--id", "a", "--match", "x", "--edge"], /--state/],
    [["--id", "a,b", "--match", "x"], /exactly one --id/],
    [["--prefix", "a", "--match", "x"], /--prefix/],
    [["--id", "a", "--match", "("], /invalid regex/],
    [["--id", "a", "--match", "x"], /unknown agent/],
  ];
  await Promise.all(cases.map(async ([flags, reason]) => {
    const { code, stderr } = await bus.run(["wait", ...flags]);
    assert.equal(code, 1, stderr);
    assert.match(stderr, reason);
  }));
});

e2e("wait and ack can name an agent whose id has a comma or outer blanks", async (bus) => {
  const first = await bus.ok(["report", "--id", "a,b", "--state", "working"]);
  assert.match(first.stderr, /"a,b" has a comma/);
  assert.equal((await bus.ok(["report", "--id", "a,b", "--state", "done"])).stderr, "");
  assert.match((await bus.ok(["report", "--id", " c ", "--state", "done"])).stderr, /starts or ends with a blank/);
  await bus.ok(["report", "--id", "d", "--state", "done"]);
  const { result } = await bus.json(["wait", "--id", "a,b, c ,d", "--all", "--state", "done", "--timeout", "30"]);
  assert.deepEqual(result.matched.map(({ id }: { id: string }) => id), ["a,b", " c ", "d"]);

  await bus.ok(["ping"]);
  const remote = { MUXBUS_SOCKET: bus.socket, MUXBUS_HOME: `${bus.root}/other` };
  assert.equal((await bus.ok(["ack", "--id", "a,b"], { env: remote })).stdout, "a,b: done -> idle\n");

  await bus.ok(["report", "--id", "c", "--state", "done"]);
  const ambiguous = await bus.ok(["ack", "--id", " c "]);
  assert.equal(ambiguous.stdout, "c: done -> idle\n");
  assert.match(ambiguous.stderr, /" c " starts or ends with a blank.*not meant here/);
});
