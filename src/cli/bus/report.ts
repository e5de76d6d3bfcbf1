import { STATES } from "../../agents/agent.ts";
import { namedCaller, nameOfPane } from "../../agents/identity.ts";
import { originIn } from "../../agents/origin.ts";
import { placeOf } from "../../agents/overview.ts";
import type { Bus } from "../../daemon/bus.ts";
import { currentPane, paneFromId, type PaneRef, samePane } from "../../panes/pane.ts";
import { survey } from "../../panes/survey.ts";
import type { Cli } from "../cli.ts";
import { startDaemon } from "../daemon_access.ts";
import { defineCommand } from "../definition.ts";
import { required, textFlag } from "../flags.ts";
import { agentHere, openBus, OWN_ID_FLAG, ownId, printEnvelope } from "./access.ts";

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
    const bus = await openBus(cli);
    const id = await ownId(cli, bus, flags.id);
    const place = flags.pane === undefined ? await paneIfOwn(cli, bus, id) : paneFromId(flags.pane, cli.env);
    const here = currentPane(cli.env);
    const own = place && here && samePane(place, here);
    const process = own ? originIn(here, cli.env, Boolean(flags.agent)).process : undefined;
    // An empty --pane clears the field, and one of an unknown form is kept as it is.
    const result = await bus.call("agent.report", { ...flags, id, pane: place?.id ?? flags.pane, place, process });
    if (bus.isLocal) await startDaemon(cli);
    printEnvelope(cli, result);
  },
});

/** The caller's pane, unless there is a sign that `id` is somebody else. */
async function paneIfOwn(cli: Cli, bus: Bus, id: string): Promise<PaneRef | undefined> {
  const here = currentPane(cli.env);
  const name = namedCaller(cli.env)?.identity.name;
  if (!here || id === nameOfPane(here, cli.env) || id === name) return here;
  if (name !== undefined) return undefined;
  const occupant = await agentHere(cli, bus);
  if (occupant?.agent && occupant.id !== id) return undefined;
  const record = await bus.find(id);
  if (!record) return here;
  const known = placeOf(record, cli.env);
  if (!known) return occupant ? undefined : here;
  if (samePane(known, here)) return here;
  // A script that is started again in a new pane may take its name along, once the old pane is proved gone.
  return !occupant && (await survey([known], cli.env)).pane(known).status === "gone" ? here : undefined;
}
