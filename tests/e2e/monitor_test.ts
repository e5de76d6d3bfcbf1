import assert from "node:assert/strict";
import { e2e, until } from "../support/e2e.ts";
import { idlers, report, Screen, untilClientSees } from "./board_rig.ts";

e2e("monitor and board exit 1 without a terminal", async (bus) => {
  for (const view of ["monitor", "board"]) {
    const { code, stdout, stderr } = await bus.run([view]);
    assert.deepEqual([code, stdout], [1, ""]);
    assert.match(stderr, /^muxbus: .*tty.*list --json.*\n$/);
  }
});

e2e("monitor puts the blocked first, scrolls past nine, and stays open when a jump fails", async (bus) => {
  await report(bus, { id: "ada", state: "blocked" }, ...idlers(29));
  const monitor = await Screen.open(await bus.tmux(), "view", "muxbus monitor; echo exit $?; read line");
  await monitor.shows(/AGENTS 1-20 of 30.*\n▸1 ! ada/);
  await monitor.press(["1"], "ada has no pane");
  await monitor.press(["End"], "AGENTS 11-30 of 30");
  await monitor.press(["Q"], "exit 0");
});

e2e("--session and --prefix narrow the monitor, and a jump from a popup closes it", async (bus) => {
  const tmux = await bus.tmux();
  await tmux.newSession("work");
  const [dev, docs] = [await tmux.newWindow("exec cat", { target: "work" }), await tmux.newWindow("exec cat")];
  const other = await tmux.newPane("exec cat", { target: dev });
  for (const [id, pane] of [["api/dev", other], ["api/docs", docs], ["shop/dev", dev]] as const) {
    await bus.ok(["report", "--id", id, "--state", "working"], { env: await tmux.envOf(pane) });
  }
  const terminal = await Screen.attach(bus, tmux, "main");
  const popup = (key: string, line: string) =>
    tmux.run("bind", "-n", key, "display-popup", "-E", "-w", "90%", "-h", "80%", line);
  await popup("F5", "muxbus monitor --session work --prefix api/");
  await popup("F6", "muxbus board --session main");
  for (const [key, id, pane] of [["F5", "api/dev", other], ["F6", "api/docs", docs]] as const) {
    await terminal.press([key], new RegExp(`AGENTS 1 .*\n.*1 ● ${id}`));
    await terminal.press(["1"]);
    await untilClientSees(tmux, pane);
    await until(async () => !(await terminal.tmux.capture(terminal.pane)).includes("AGENTS"), "the popup to close");
  }
});

e2e("statusline prints one plain line, which is empty when there is nothing to tell", async (bus) => {
  assert.equal((await bus.ok(["statusline"])).stdout, "\n");
  const agents = Object.entries({ "a/1": "blocked", "a/2": "working", "b/1": "blocked", "b/2": "idle" });
  await report(bus, ...agents.map(([id, state]) => ({ id, state })));
  assert.equal((await bus.ok(["statusline", "--prefix", "a/"])).stdout, "1 blocked · 1 working\n");
  await bus.ok(["thread", "ask", "--as", "ada", "may I?"]);
  assert.equal((await bus.ok(["statusline"])).stdout, "2 blocked · 1 working · 1 ask\n");
});
