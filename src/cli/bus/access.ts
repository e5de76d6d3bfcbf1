import { namedCaller, nameOfPane } from "../../agents/identity.ts";
import type { AgentDetail } from "../../agents/methods.ts";
import { placeOf } from "../../agents/overview.ts";
import { Bus } from "../../daemon/bus.ts";
import { currentPane, samePane } from "../../panes/pane.ts";
import { BusError } from "../../platform/errors.ts";
import type { Cli } from "../cli.ts";
import { addressOf } from "../daemon_access.ts";
import type { Flag } from "../definition.ts";
import { textFlag } from "../flags.ts";

/** `--id` on a command that is about the caller unless told otherwise. */
export const OWN_ID_FLAG: Flag<string | undefined> = textFlag(
  "ID",
  "The agent (else $MUXBUS_ID, or this pane's)",
  "agent",
);

/** The command's way to the registry. */
export function openBus(cli: Cli): Promise<Bus> {
  return Bus.open(cli.store, cli.env, addressOf(cli));
}

/** Prints a result as the socket would carry it. */
export function printEnvelope(cli: Cli, result: unknown): void {
  cli.json({ id: "1", result });
}

/** The live agent that last reported from the caller's pane. */
export async function agentHere(cli: Cli, bus: Bus): Promise<AgentDetail | undefined> {
  const here = currentPane(cli.env);
  if (!here) return undefined;
  const inPane = (await bus.agents()).filter((agent) => {
    const place = placeOf(agent, cli.env);
    return place && samePane(place, here) && agent.state !== "ended";
  });
  return inPane.sort((a, b) => b.updated - a.updated)[0];
}

/** The id that `--id` gives, else the caller's name, else that of the agent in its pane, else the pane's id. */
export async function ownId(cli: Cli, bus: Bus, flag: string | undefined): Promise<string> {
  const pane = currentPane(cli.env);
  const id = flag ||
    (namedCaller(cli.env)?.identity.name ?? (await agentHere(cli, bus))?.id ?? (pane && nameOfPane(pane, cli.env)));
  if (id) return id;
  throw new BusError("no_identity", "no agent id", { hint: "pass --id ID or export MUXBUS_ID=ID" });
}
