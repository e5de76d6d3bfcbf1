import { stopAgent, stopAgents, type Stopped } from "../../ops/panes/stop.ts";
import { BusError } from "../../platform/errors.ts";
import { oneLine } from "../../platform/text.ts";
import { defineCommand } from "../definition.ts";
import { JSON_FLAG, switchFlag, textFlag } from "../flags.ts";

const WORDS = { command: "stopped", signal: "stopped by a signal", nothing: "was not running" } as const;

export default defineCommand({
  brief: "End agents, release their claims and close the panes that spawn opened",
  details: "Each agent is typed its own exit command. Exit 0 means that all were seen gone. Their records\n" +
    "stay, as ended, and `resume --id` can bring them back.",
  examples: ["muxbus stop --id shop/tester", "muxbus stop --prefix shop/ --force"],
  flags: {
    id: textFlag("ID", "The agent", "agent"),
    prefix: textFlag("TEXT", "Every agent whose id starts with this, except you", "agent"),
    force: switchFlag("Even in mid-turn, and by signals if the exit command does not end it"),
    json: JSON_FLAG,
  },
  async run(cli, { id, prefix, force, json }): Promise<number> {
    if ((id === undefined) === (prefix === undefined)) {
      throw new BusError("usage", "stop takes either --id or --prefix", { hint: "pass one of them" });
    }
    const onDone = (stopped: Stopped): void => json ? undefined : cli.print(describe(stopped));
    const { done, failed } = id === undefined
      ? await stopAgents(cli.context, {
        ...{ prefix: prefix!, force, onDone },
        onFailed: ({ message }) => cli.notice(message),
      })
      : { done: [await stopAgent(cli.context, { id, force })], failed: [] };
    if (id !== undefined) done.forEach(onDone);
    if (json) cli.json({ stopped: done, failed });
    return failed.length > 0 ? 1 : 0;
  },
});

function describe({ id, by, released }: Stopped): string {
  return oneLine(`${id}: ${WORDS[by]}${released.length > 0 ? `; released ${released.join(", ")}` : ""}`);
}
