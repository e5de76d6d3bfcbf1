import { payload, type Program, replyOf } from "../hook/program_driver.ts";
import { type Sandbox, type Terminals, until } from "../support/e2e.ts";

/** Runs a line in a pane's shell, and returns its exit code with all that it printed. */
export async function inShell(bus: Sandbox, terminals: Terminals, pane: string, line: string) {
  const file = `${bus.root}/${crypto.randomUUID().slice(0, 8)}`;
  await terminals.write(pane, `${line} >${file}.out 2>&1; echo $? >${file}.part; mv ${file}.part ${file}\r`);
  const code = Number(await until(() => Deno.readTextFileSync(file), `the end of ${line}`));
  return { code, output: Deno.readTextFileSync(`${file}.out`) };
}

/** The input of a hook before an edit of `a.txt`. */
export function editPayload(bus: Sandbox, session: string): string {
  return payload("PreToolUse", session, { tool_name: "Edit", tool_input: { file_path: `${bus.cwd}/a.txt` } });
}

/** Whether the edit guard, and then `guard`, let an agent change `a.txt`. */
export async function mayEdit(bus: Sandbox, agent: Program, session: string): Promise<[boolean, boolean]> {
  const reply = replyOf(await agent.order({ line: "muxbus hook", stdin: editPayload(bus, session) }));
  return [reply === undefined, await exitOf(agent, "guard a.txt") === 0];
}

/** The exit code of a muxbus command that an agent runs. */
export async function exitOf(agent: Program, words: string): Promise<number> {
  return (await agent.order({ line: `muxbus ${words}` })).code;
}
