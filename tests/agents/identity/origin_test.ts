import assert from "node:assert/strict";
import { firstProcessOf, isProgram } from "../../../src/agents/identity/origin.ts";
import { insidePane } from "../../../src/panes/current_pane.ts";
import type { PaneRef } from "../../../src/panes/pane.ts";
import { thisProcess } from "../../../src/platform/process/caller.ts";
import type { ProcessInfo } from "../../../src/platform/process/processes.ts";

const COMMANDS = ["sh", "timeout", "claude", "-bash", "tmux: server", "init"];
const CHAIN = COMMANDS.map((command, i) => ({ pid: 10 + i, command }) as ProcessInfo);
const PANE: PaneRef = { host: "here", mux: "tmux", socket: "/s", instance: "14", id: "%1" };

Deno.test("only what runs under the pane's own server is inside it", () => {
  assert.deepEqual(insidePane(CHAIN, PANE), CHAIN.slice(0, 4));
  assert.equal(insidePane(CHAIN, { ...PANE, instance: "99" }), undefined);
});

Deno.test("a herdr pane whose server was handed off begins at the shell that init adopted", () => {
  const pane: PaneRef = { ...PANE, mux: "herdr", instance: "", id: "w1:p1" };
  const inside = [
    { pid: 11, command: "claude", session: 10, terminal: "7" },
    { pid: 10, command: "bash", session: 10, terminal: "7" },
  ] as ProcessInfo[];
  const [editor, init] = [{ pid: 9, command: "code", session: 9 }, { pid: 1, command: "init" }] as ProcessInfo[];
  assert.deepEqual(insidePane([...inside, init!], pane), inside);
  // An editor's own terminal has only inherited the pane's variables.
  assert.equal(insidePane([...inside, editor!, init!], pane), undefined);
});

Deno.test("shells and wrappers are not an agent's program", () => {
  assert.deepEqual(CHAIN.slice(0, 4).filter(isProgram), [CHAIN[2]]);
});

Deno.test("a pane's first process is the outermost ancestor below its server", () => {
  assert.equal(firstProcessOf({ ...thisProcess({}), processes: () => CHAIN }, PANE), CHAIN[3]);
  assert.equal(thisProcess({}).processes()[1]?.pid, Deno.ppid);
});
