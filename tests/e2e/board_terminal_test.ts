// deno-lint-ignore-file no-control-regex
import assert from "node:assert/strict";
import { FORMAT_VERSION, HEAD_KEY } from "../../src/store/access.ts";
import { encodeValue } from "../../src/store/encoding.ts";
import { e2e, isAlive, type Sandbox, type Tmux, until } from "../support/e2e.ts";
import { idlers, report, Screen } from "./board_rig.ts";

/** Runs the board from a shell, ends it by `end`, and checks that the terminal is as before. Returns the screen. */
async function assertRestored(
  bus: Sandbox,
  tmux: Tmux,
  name: string,
  code: number,
  end: (board: Screen, pid: number) => unknown,
) {
  const line = `echo before; was=$(stty -g); sh -c 'echo $$ > ${bus.root}/${name}; exec muxbus board'; code=$?
    [ "$was" = "$(stty -g)" ] && echo "same stty, exit $code"; echo over; read line`;
  const board = await Screen.open(tmux, name, line);
  await board.shows("no agents registered");
  const modes = "#{alternate_on} #{cursor_flag} #{wrap_flag}";
  assert.equal(await board.format(modes), "1 0 0");
  await end(board, Number(await Deno.readTextFile(`${bus.root}/${name}`)));
  const text = await board.shows(/^over$/m);
  assert.match(text, new RegExp(`^before\n(.*\n)?same stty, exit ${code}\nover$`), name);
  assert.equal(await board.format(modes), "0 1 1", name);
  return text;
}

e2e("the terminal is restored after each quitting key and each signal", async (bus) => {
  const tmux = await bus.tmux();
  await Promise.all([
    ...["q", "Escape", "C-c"].map((key) => assertRestored(bus, tmux, key, 0, (board) => board.press([key]))),
    assertRestored(bus, tmux, "term", 143, (_, pid) => Deno.kill(pid, "SIGTERM")),
    assertRestored(bus, tmux, "hup", 129, (_, pid) => Deno.kill(pid, "SIGHUP")),
  ]);
});

e2e("a fatal store error restores the terminal, and then says what happened", async (bus) => {
  const text = await assertRestored(bus, await bus.tmux(), "newer", 1, async () => {
    const kv = await Deno.openKv(`${bus.state}/store.db`);
    await until(() => kv.set(HEAD_KEY, encodeValue({ format: FORMAT_VERSION + 1 })), "the write");
    kv.close();
  });
  assert.match(text, /muxbus: .*newer muxbus/);
});

e2e("a change rewrites its own rows alone, nothing clears the screen, and NO_COLOR leaves out colour", async (bus) => {
  await report(bus, ...idlers(3), { id: "ada", state: "blocked", message: "first" });
  const tmux = await bus.tmux();
  const board = await Screen.open(tmux, "view", "read go; NO_COLOR=1 exec muxbus board");
  await tmux.run("pipe-pane", "-t", board.pane, `cat > ${bus.root}/out`);
  await board.press(["Enter"], /ada.*first[^]*blocked: first[^]*nothing in the last week/);
  const written = (word: RegExp) =>
    until(() => {
      const text = Deno.readTextFileSync(`${bus.root}/out`);
      return word.test(text) && text;
    }, `${word} to be written`);
  const before = await written(/^(?=[^]*blocked: first)(?=[^]*nothing in the last week)/);
  await report(bus, { id: "ada", message: "second" });
  const all = await written(/second/);
  const rows = [...all.slice(before.length).matchAll(/\x1b\[(\d+);1H/g)].map((match) => Number(match[1]));
  // The clock is in row 1, the agents with their ages in rows 3 and 5 to 7, and the message again in row 10.
  assert.deepEqual(rows.filter((row) => row === 2 || row === 4 || row > 10), []);
  assert.ok(rows.includes(3));
  assert.doesNotMatch(all, /\x1b\[\d*[Jm]|\x1bc/);
});

e2e("wide characters keep the columns straight, and other people's escape sequences show as text", async (bus) => {
  const ids = ["plain", "翻訳者", "🚀go", "❤️x", "👍🏽y"];
  await report(bus, ...ids.map((id) => ({ id, state: "idle", message: "MARK" })));
  await report(bus, { id: "odd", state: "blocked", message: "\x1b[2J\x1b]2;renamed\x07" });
  await bus.ok(["thread", "post", "--as", "ada", "\x1b[?1049lgone"]);
  const tmux = await bus.tmux();
  const board = await Screen.open(tmux, "view", "exec muxbus board");
  await board.shows(/\\x1b\[2J\\x1b\]2;renamed\\x07[^]*\\x1b\[\?1049lgone/);
  assert.doesNotMatch(await board.format("#{pane_title}"), /renamed/);
  assert.ok((await tmux.run("capture-pane", "-ep", "-t", board.pane)).includes("\x1b[31m"));
  // tmux's own measure of each row up to the mark.
  const rows = (await board.shows("MARK")).split("\n").filter((row) => row.includes("MARK"));
  const widths = new Set<string>();
  for (const row of rows) {
    widths.add(await tmux.run("set", "-g", "@row", row.split("MARK")[0]!, ";", "display", "-p", "#{w:@row}"));
  }
  assert.deepEqual([rows.length, widths.size], [ids.length, 1], rows.join("\n"));
});

e2e("the board ends when its terminal is closed", async (bus) => {
  const tmux = await bus.tmux();
  const board = await Screen.open(tmux, "view", "exec muxbus board");
  await board.shows("no agents registered");
  const pid = Number(await board.format("#{pane_pid}"));
  await tmux.run("kill-pane", "-t", board.pane);
  await until(() => !isAlive(pid), "the board to end");
});

e2e("Ctrl-Z gives the terminal to the shell, and fg gives it back to the board", async (bus) => {
  const board = await Screen.open(await bus.tmux(), "view", "PS1='$ ' exec sh -i");
  await board.press(["muxbus board", "Enter"], "no agents registered");
  await board.press(["C-z"], "Stopped");
  assert.equal(await board.format("#{alternate_on} #{cursor_flag}"), "0 1");
  await board.press(["fg", "Enter"], "no agents registered");
  await board.press(["?"], "KEYS");
});
