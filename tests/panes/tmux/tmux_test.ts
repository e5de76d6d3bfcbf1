import assert from "node:assert/strict";
import { multiplexerFor } from "../../../src/panes/connect.ts";
import { parseScreen } from "../../../src/panes/parse_screen.ts";
import { peek } from "../../../src/panes/peek.ts";
import { requirePane, snapshots } from "../../../src/panes/snapshots.ts";
import { waitForOutput } from "../../../src/panes/wait_for_output.ts";
import { until } from "../../support/e2e.ts";
import { onTmux } from "../rig.ts";

const ODD = "-a\tb\nc #{pid} #(id) #[x] ##[y] #S 日本 $x;";

onTmux("odd names, paths and arguments survive a new pane and a snapshot", async ({ bus, mux, env, tmux }) => {
  const cwd = `${bus.cwd}/${ODD}`;
  await Deno.mkdir(cwd);
  const window = ODD.replace(/[\t\n]/g, " ");
  const command = ["sh", "-c", 'printf "%s|" "$X" "$@" > out.tmp; mv out.tmp out; exec cat', "sh", ODD, ";", "\\;", ""];
  const pane = await mux.open({ command, cwd, env: { X: ODD }, near: tmux.pane, window });
  assert.equal(await until(() => Deno.readTextFile(`${cwd}/out`), "its output"), `${ODD}|${ODD}|;|\\;||`);
  await until(async () => (await requirePane(pane, env)).command === "cat", "cat to start");
  await mux.setLabel(pane.id, ODD);
  const { pid, outputAt: _, ...info } = await requirePane(pane, env);
  assert.equal(String(pid), await tmux.run("display-message", "-p", "-t", pane.id, "#{pane_pid}"));
  assert.deepEqual(info, {
    ...{ ref: pane, workspace: "@1", session: "main", where: `main:1 ${window}`, label: ODD, cwd, command: "cat" },
    ...{ dead: false, inCopyMode: false, inputOff: false },
  });
  await mux.setLabel(pane.id, undefined);
  assert.equal((await requirePane(pane, env)).label, "");

  const snapshot = await mux.snapshot();
  assert.ok(snapshot.status === "answered");
  assert.deepEqual(snapshot.workspaces.map(({ named, label }) => named && label), [false, window]);
});

onTmux("a pane opens beside its caller, or in the named window, or where there is room", async (rig) => {
  const { bus, mux, env, tmux } = rig;
  const open = async (place: { near?: string; window?: string }) =>
    (await requirePane(await mux.open({ command: ["cat"], cwd: bus.cwd, env: {}, ...place }), env)).workspace;
  assert.equal(await open({ near: tmux.pane }), "@0");
  assert.deepEqual([await open({ window: "api" }), await open({ window: "api" }), await open({})], ["@1", "@1", "@2"]);
  await tmux.run("resize-window", "-t", "@0", "-y", "3");
  assert.equal(await open({ near: tmux.pane }), "@3");
  await assert.rejects(mux.open({ command: ["cat"], cwd: `${bus.cwd}/none`, env: {} }), /not a directory/);
});

onTmux("a new pane leaves a zoomed pane zoomed", async ({ bus, mux, tmux }) => {
  const other = await tmux.newPane("cat");
  await tmux.run("resize-pane", "-Z", "-t", tmux.pane);
  for (const near of [tmux.pane, other]) {
    await mux.open({ command: ["cat"], cwd: bus.cwd, env: {}, near });
    assert.equal(await tmux.run("display-message", "-p", "-t", "@0", "#{window_zoomed_flag} #{pane_id}"), "1 %0");
  }
  assert.equal(await tmux.run("display-message", "-p", "-t", "@0", "#{window_panes}"), "4");
});

onTmux("keys and pastes reach the program byte for byte", async ({ bus, mux, tmux }) => {
  const pane = await tmux.newWindow(String.raw`stty raw -echo; printf '\033[?2004hready'; exec cat > got`);
  await tmux.waitFor(pane, "ready");
  const text = "one\n\ttwo \\n \\033 ^[ \\\\\n\nnaïve 日本語 👩‍👩‍👧 \u00a0\u0378\u{10ffff};";
  await mux.paste(pane, text);
  await mux.press(pane, ["up", "down", "right", "left", "escape", "3", "shift+left", "ctrl+o", "ctrl+]", "enter"]);
  const got = () => Deno.readTextFileSync(`${bus.cwd}/got`);
  await until(() => got().endsWith("\r"), "the last key");
  assert.equal(got(), `\x1b[200~${text}\x1b[201~\x1b[A\x1b[B\x1b[C\x1b[D\x1b3\x1b[1;2D\x0f\x1d\r`);
});

onTmux("a server that is started for a pane keeps nobody's name", async ({ bus, ref, env, tmux }) => {
  await tmux.stop();
  const starter = {
    MUXBUS_ID: "starter",
    CLAUDE_PID: "7",
    CLAUDE_CODE_SESSION_ID: "s",
    CODEX_THREAD_ID: "t",
    GEMINI_CLI: "1",
    OPENCODE_PID: "8",
    HERDR_PANE_ID: "w1:p1",
    HERDR_SESSION: "outer",
  };
  const mux = multiplexerFor(ref("%0"), { ...env, ...starter });
  const command = ["sh", "-c", `echo "[$${Object.keys(starter).join("$")}] $MUXBUS_HOME"; cat`];
  try {
    const first = await mux.open({ command, cwd: bus.cwd, env: { MUXBUS_ID: "worker" } });
    const second = await mux.open({ command, cwd: bus.cwd, env: {} });
    assert.equal(await waitForOutput(first, /\[/, { env }), `[worker] ${bus.state}`);
    assert.equal(await waitForOutput(second, /\[/, { env }), `[] ${bus.state}`);
  } finally {
    await tmux.run("kill-server");
  }
});

onTmux("focus and close act on exactly what they name", async ({ mux, tmux }) => {
  const pane = await tmux.newPane("cat", { target: await tmux.newWindow("cat") });
  await mux.focus(pane);
  assert.equal(await tmux.run("display-message", "-p", "-t", "main:", "#{pane_id}"), pane);
  for (const id of ["", "main", "@9"]) await assert.rejects(mux.closeWorkspace(id), { code: "gone" });
  await mux.closeWorkspace("@1");
  assert.equal(await tmux.run("list-panes", "-a", "-F", "#{pane_id}"), tmux.pane);
});

onTmux("a pane is gone only on proof", async ({ ref, env, tmux, bus }) => {
  const here = ref(tmux.pane);
  const refs = [here, { ...here, instance: "" }, ref("%9"), { ...here, host: "elsewhere" }];
  const statuses = async (using = env) => {
    const result = await snapshots(refs, using);
    return refs.map((each) => result.pane(each).status).join(" ");
  };
  assert.equal(await statuses(), "present present gone unknown");
  assert.equal(await statuses({ ...env, PATH: bus.cwd }), "unknown unknown unknown unknown");
  await Deno.rename(tmux.socket, `${tmux.socket}.hidden`);
  assert.equal(await statuses(), "unknown unknown unknown unknown");
  await Deno.rename(`${tmux.socket}.hidden`, tmux.socket);
  await tmux.stop();
  assert.equal(await statuses(), "gone gone gone unknown");
  await tmux.start();
  assert.equal(await statuses(), "gone present gone unknown");
  await tmux.run("set-option", "-g", "exit-empty", "off", ";", "kill-session", "-t", "main");
  assert.equal(await statuses(), "gone gone gone unknown");
});

onTmux("a frozen server is unreachable, not stopped", async ({ ref, mux }) => {
  Deno.kill(Number(ref("%0").instance), "SIGSTOP");
  assert.match(JSON.stringify(await mux.snapshot()), /"unreachable".*did not answer/);
});

onTmux("peek gives the screen after the history asked for", async ({ ref, env, tmux }) => {
  const pane = await tmux.newWindow("seq 1 200; printf '%0300d\\n' 7; cat");
  await tmux.waitFor(pane, "07");
  const lines = async (count: number, join = false) => (await peek(ref(pane), { env, lines: count, join })).split("\n");
  assert.equal((await lines(10)).length - (await lines(0)).length, 10);
  assert.equal((await lines(1e12))[0], "1");
  assert.equal((await lines(0)).at(-1), "7".padStart(100, "0"));
  assert.equal((await lines(0, true)).at(-1), "7".padStart(300, "0"));
  await assert.rejects(peek(ref("%9"), { env }), { code: "gone" });
});

onTmux("a wait for output ends on a match, on its signal, or when the pane goes", async ({ ref, env, tmux }) => {
  const pane = await tmux.newWindow("cat");
  const matched = waitForOutput(ref(pane), /^x{250} passed$/g, { env });
  await tmux.type(pane, `${"x".repeat(250)} passed`);
  assert.equal(await matched, `${"x".repeat(250)} passed`);
  assert.ok(await waitForOutput(ref(pane), /passed/, { env, signal: AbortSignal.abort() }));
  assert.equal(await waitForOutput(ref(pane), /never/, { env, signal: AbortSignal.abort() }), undefined);
  const ended = assert.rejects(waitForOutput(ref(pane), /never/, { env }), { code: "gone" });
  await tmux.run("kill-pane", "-t", pane);
  await ended;

  await tmux.run("set-option", "-g", "remain-on-exit", "on");
  await assert.rejects(waitForOutput(ref(await tmux.newWindow("true")), /never/, { env }), /ended with no matching/);
});

onTmux("a cursor that a program draws at the end of a line is read in every column", async ({ bus, mux, tmux }) => {
  const columns = Array.from({ length: 80 }, (_, column) => column);
  await Deno.writeTextFile(`${bus.cwd}/art`, columns.map((n) => `${"x".repeat(n)}\x1b[7m \x1b[0m\n`).join(""));
  await tmux.run("resize-window", "-t", tmux.pane, "-x", "80", "-y", "90");
  await tmux.type(tmux.pane, "clear; cat art; echo drawn$?");
  await tmux.waitFor(tmux.pane, "drawn0");
  const { lines } = parseScreen(await mux.capture(tmux.pane, { styles: true }));
  const cursors = lines.flatMap((line) => line.flatMap(({ inverse }, column) => inverse ? [column] : []));
  assert.deepEqual(cursors, columns);
});
