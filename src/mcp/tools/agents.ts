import * as v from "valibot";
import type { AgentJson } from "../../agents/registry/agent.ts";
import { stateName } from "../../agents/registry/states.ts";
import { stateLabel } from "../../agents/status/state_style.ts";
import { type Hold, type Leases, waitingFor } from "../../leases/lease.ts";
import { describeExpiry, describeHolder, MAX_REASON } from "../../leases/wording.ts";
import { listAgents } from "../../ops/agents/list.ts";
import { waitForAgents } from "../../ops/agents/wait.ts";
import { whoHasFiles, whoHasUncommitted } from "../../ops/files/who.ts";
import { MAX_FILES, whoLines } from "../../ops/files/who_lines.ts";
import { leaseStatus } from "../../ops/leases/status.ts";
import { formatAge, SECOND } from "../../platform/duration.ts";
import { quotedName } from "../../platform/quoting.ts";
import { defineTool, type Tool } from "../tool.ts";
import { allowedWait, flag, MAX_WAIT, text, texts, waitFor } from "./arguments.ts";
import { fitted, quote } from "./lines.ts";

const MAX_MESSAGE = 200;
const AT_REST = ["idle", "done", "blocked", "ended", "failed"];

/** `muxbus list` and `muxbus thread status`. */
export const AGENTS: Tool = defineTool({
  description: "List the agents with their states, and who holds what.",
  args: { prefix: v.optional(text("Only agents whose id starts with this")) },
  readOnly: true,
  async run({ agent, context }, { prefix }): Promise<string[]> {
    const [agents, leases] = await Promise.all([listAgents(context, { prefix }), leaseStatus(context)]);
    const now = context.store.now();
    const held = fitted(leases.holds.map((hold) => holdLine(hold, leases, now)));
    return [
      agents.length > 0 ? "Agents:" : "No agent matches.",
      ...fitted(agents.map((each) => agentLine(each, now, each.id === agent.id))),
      ...held.length > 0 ? ["Held:", ...held] : ["Nothing is held."],
    ];
  },
});

/** `muxbus who`. */
export const WHO: Tool = defineTool({
  description: "Show who holds, last wrote and has read files. With no paths, list the uncommitted files by author.",
  args: { paths: v.optional(texts("Files or directories", 0)) },
  readOnly: true,
  async run({ context }, { paths = [] }): Promise<string[]> {
    const isNamed = paths.length > 0;
    const files = isNamed ? await whoHasFiles(context, paths) : await whoHasUncommitted(context);
    return fitted(whoLines(files, isNamed, {
      paint: (_, words) => words,
      now: context.store.now(),
      cwd: context.caller.cwd,
      limit: MAX_FILES,
      forMore: "name fewer paths to see them",
    }));
  },
});

/** `muxbus wait`. */
export const WAIT: Tool = defineTool({
  description: "Wait until one of these agents has one of the states, however briefly. After a timeout, call it again.",
  args: {
    ids: v.pipe(texts("The agents"), v.check((ids) => /[^\s,]/.test(ids.join("")), "names no agent")),
    states: v.optional(texts(`Any of working, ${AT_REST.join(", ")}. By default, all but working`)),
    all: v.optional(flag("Wait for each of them")),
    timeout: waitFor("them"),
  },
  readOnly: true,
  async run({ context }, { ids, states = AT_REST, all, timeout }): Promise<string[]> {
    const timeoutMs = allowedWait(context, timeout) || MAX_WAIT;
    const terms = { ids: ids.join(","), states: states.map(stateName), all, timeoutMs };
    const { matched } = await waitForAgents(context, { ...terms, signal: context.caller.signal });
    return fitted(matched.map((agent) => agentLine(agent, context.store.now(), false)));
  },
});

function agentLine(agent: AgentJson, now: number, isCaller: boolean): string {
  const { id, state, agent: kind, message, updated } = agent;
  const about = [
    ...isCaller ? ["you"] : [],
    ...kind ? [quotedName(kind)] : [],
    `${formatAge(now - updated * SECOND)} ago`,
  ];
  const label = stateLabel({ ...agent, state: quotedName(state) }, now).text;
  return `- ${quotedName(id)} (${about.join(", ")}) ${label}${message ? `: ${quote(message, MAX_MESSAGE)}` : ""}`;
}

function holdLine(hold: Hold, { queue }: Leases, now: number): string {
  const waiting = waitingFor(hold.resource, queue).length;
  const terms = describeExpiry(hold, now) + (waiting > 0 ? `, ${waiting} waiting` : "");
  const why = hold.why ? `: ${quote(hold.why, MAX_REASON)}` : "";
  return `- ${quotedName(hold.resource)} by ${describeHolder(hold.holder)} (${terms})${why}`;
}
