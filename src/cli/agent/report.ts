import { STATES } from "../../agents/registry/agent.ts";
import { originIn } from "../../agents/identity/origin.ts";
import { ownId, paneIfOwn } from "../../agents/identity/own_record.ts";
import { currentPane, paneFromId, samePane } from "../../panes/pane.ts";
import { startDaemon } from "../daemon_access.ts";
import { defineCommand } from "../definition.ts";
import { required, textFlag } from "../flags.ts";
import { openRegistryClient, OWN_ID_FLAG, printEnvelope } from "./access.ts";

export default defineCommand({
  brief: "Set an agent's state",
  details: "A field that is left out keeps its value, and an empty one is cleared.\n" +
    "Reporting for another agent leaves it in its own pane.",
  examples: ["muxbus report --id builder --state working --message 'npm test'"],
  flags: {
    state: required(textFlag("STATE", `${STATES.slice(0, -1).join(", ")}, or a word of your own`, "state")),
    id: OWN_ID_FLAG,
    message: textFlag("TEXT", "What it is doing"),
    agent: textFlag("KIND", "Its program, such as claude or codex"),
    pane: textFlag("PANE", "Its pane (else this one, if it is your own record)"),
    cwd: textFlag("DIR", "Its directory", "path"),
    session: textFlag("ID", "Its program's session id, for resume"),
  },
  printsEnvelope: true,
  async run(cli, flags): Promise<void> {
    const bus = await openRegistryClient(cli);
    const id = flags.id || await ownId(bus);
    const place = flags.pane === undefined ? await paneIfOwn(bus, id) : paneFromId(flags.pane, cli.env);
    const here = currentPane(cli.env);
    const own = place && here && samePane(place, here);
    const process = own ? originIn(here, cli.env, Boolean(flags.agent)).process : undefined;
    // An empty --pane clears the field, and one of an unknown form is kept as it is.
    const result = await bus.call("agent.report", { ...flags, id, pane: place?.id ?? flags.pane, place, process });
    if (bus.isLocal) await startDaemon(cli);
    printEnvelope(cli, result);
  },
});
