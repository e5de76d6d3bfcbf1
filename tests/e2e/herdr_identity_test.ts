import assert from "node:assert/strict";
import { assertRefused } from "../cli/refusal.ts";
import { type HerdrServer, onHerdr, withSecondHerdr } from "../herdr/rig.ts";
import { SHELL } from "../herdr/server.ts";
import { StandIn } from "../herdr/stand_in.ts";
import { payload, replyOf, roster } from "../hook/program_driver.ts";
import { type Sandbox, until } from "../support/e2e.ts";
import { editPayload, inShell } from "./identity_rig.ts";
import { check, holds, thread } from "./leases_rig.ts";

/** A shell that descends from a process with herdr's `name`, which outlives it. The stand-in needs help for that. */
function shellUnder(herdr: HerdrServer, name = "herdr"): string {
  if (!(herdr instanceof StandIn)) return SHELL;
  const directory = Deno.makeTempDirSync({ dir: herdr.bus.root });
  Deno.symlinkSync("/bin/bash", `${directory}/${name}`);
  return `${directory}/${name} -c '${SHELL}; read -r _'`;
}

function untilListed(bus: Sandbox, ...rows: RegExp[]): Promise<unknown> {
  let listed: string[] = [];
  return until(async () => {
    listed = await roster(bus);
    return listed.length === rows.length && rows.every((row, index) => row.test(listed[index]!));
  }, () => `${rows} in place of ${listed}`);
}

onHerdr("w1:p1 of two herdr sessions is two holders and two records", async (herdr, bus) => {
  await withSecondHerdr(herdr, async (second) => {
    const here = { env: herdr.envOf(herdr.bare()) };
    const there = { env: { ...second.envOf(second.bare()), HERDR_BIN_PATH: here.env.HERDR_BIN_PATH! } };
    await bus.ok(thread("claim browser --as a"), here);
    for (const verb of ["claim", "release"]) {
      await assertRefused(bus, thread(`${verb} browser --as a`), 1, /held by a#w1:p1/, there);
    }
    await bus.ok(thread("release browser --as a"), here);

    replyOf(await bus.run(["hook"], { ...here, stdin: payload("SessionStart", "one") }));
    replyOf(await bus.run(["hook"], { ...there, stdin: payload("SessionStart", "two") }));
    assert.deepEqual(await roster(bus), ["w1:p1 idle one w1:p1", "w1:p1-2 idle two w1:p1"]);
    assert.equal((await bus.json(["wait", "--id", "w1:p1", "--state", "idle"], there)).result.session, "two");
    const neighbour = { env: { ...there.env, HERDR_PANE_ID: second.bare().id } };
    await bus.ok(thread("post --as pat @w1:p1"), neighbour);
    const news = await bus.run(["hook"], { ...there, stdin: payload("UserPromptSubmit", "two", { prompt: "go" }) });
    assert.match(news.stdout, /pat to you: .*@w1:p1/);
  });
});

onHerdr("a herdr pane keeps its lease through a move and a live handoff, but not a restart", async (herdr, bus) => {
  const [staying, moving] = [await herdr.shell({}, shellUnder(herdr)), await herdr.shell({}, shellUnder(herdr))];
  const run = ({ screen }: typeof staying, words: string) => inShell(bus, herdr.terminals, screen, `muxbus ${words}`);
  assert.equal((await run(staying, "thread claim browser path:a.txt --as a")).code, 0);
  assert.equal((await run(moving, "thread claim gpu --as a")).code, 0);
  herdr.move(moving, "other");
  assert.equal((await run(moving, "thread claim gpu --as a")).code, 0);
  await herdr.handOff();
  assert.equal((await run(moving, "thread release gpu --as a")).code, 0);
  assert.equal((await run(staying, "thread claim browser --as a")).code, 0);
  assert.equal((await run(staying, "guard a.txt --as a")).code, 0);

  await herdr.restart();
  if (herdr instanceof StandIn) await herdr.launch(herdr.pane(staying.id), shellUnder(herdr));
  for (const words of ["thread claim browser", "thread release browser", "guard a.txt"]) {
    const { code, output } = await run(staying, `${words} --as a`);
    assert.deepEqual([code, /held by "?a#w1:p1/.test(output)], [1, true], output);
  }
});

onHerdr("an agent that herdr renames can still edit, extend and release", async (herdr, bus) => {
  const pane = herdr.bare({});
  const env = herdr.envOf(pane);
  await bus.ok(["list"], { env });
  await bus.ok(thread("claim path:a.txt --ttl 5m"), { env });
  for (const name of ["reviewer", "tester"]) {
    herdr.rename(pane, name);
    await untilListed(bus, new RegExp(`^${name} `));
    await bus.ok(thread(`claim ${name}-port path:a.txt --ttl 1h`), { env });
  }
  await bus.ok(["guard", "a.txt"], { env });
  assert.equal(replyOf(await bus.run(["hook"], { env, stdin: editPayload(bus, "one") })), undefined);
  await bus.ok(thread("release path:a.txt reviewer-port tester-port"), { env });
  assert.deepEqual(await holds(bus), []);
});

onHerdr("--while-alive from a herdr shell ends with that shell, and not with a handoff", async (herdr, bus) => {
  herdr.bare();
  const { screen } = await herdr.shell({}, shellUnder(herdr, "herdr-linux-x86_64"));
  const { code, output } = await inShell(
    bus,
    herdr.terminals,
    screen,
    "muxbus thread claim browser --as a --while-alive",
  );
  assert.equal(code, 0, output);
  await herdr.handOff();
  assert.equal(await check(bus, "--token 1"), 0);
  await herdr.terminals.write(screen, "exit\r");
  await until(async () => await check(bus, "--token 1") === 1, "the lease to end");
});

onHerdr(
  "thread register names a herdr shell, and an agent that starts there is followed under that name",
  async (herdr, bus) => {
    const pane = herdr.bare();
    const env = herdr.envOf(pane);
    assert.equal((await bus.ok(thread("register --as ada"), { env })).stdout, "registered pane w1:p1 as ada\n");
    assert.match((await bus.ok(thread("whoami"), { env })).stdout, /^identity +ada#w1:p1\n/);
    await bus.ok(thread("register --clear"), { env });
    assert.deepEqual(await roster(bus), []);

    await bus.ok(thread("register --as ada"), { env });
    herdr.detect(pane, { status: "working" });
    await bus.ok(["list"], { env });
    await untilListed(bus, /^ada working /);
  },
);
