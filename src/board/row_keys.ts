import { isInTurn } from "../agents/registry/agent.ts";
import type { AgentRow } from "../agents/status/overview.ts";
import { startTyping } from "./input_line.ts";
import { describeGroup } from "./list_panels.ts";
import { isDead, type Row } from "./rows.ts";
import { answerRequest, openDialog } from "./seen_request.ts";
import { type Action, refuse, type State, type Step } from "./state.ts";

/** What a key does to a row. */
export function onRow(state: State, row: Row, name: string): Step {
  if (name === "o" || name === " ") return openRow(state, row);
  switch (row.type) {
    case "agent":
      return onAgent(state, row.agent, name);
    case "ask":
      // On an ask, "a" is easily pressed for "answer".
      if (name !== "enter") return refuse(state, `${name} acts on an agent; r answers an ask`);
      return startTyping(state, { type: "answer", ask: row.ask, text: "" });
    case "group": {
      const { agents } = row;
      if (name === "enter") return openRow(state, row);
      if (name === "x") return ask(state, `Dismiss all ${describeGroup(row)}?`, { type: "dismiss", agents });
      if (name !== "R" || !agents.every(isDead)) return refuse(state, `${name} acts on one agent; o unfolds these`);
      return ask(state, `Resume all ${describeGroup(row)}?`, { type: "resume", agents: agents.map(({ id }) => id) });
    }
  }
}

/** Shows what there is to read about a row, or folds or unfolds it. */
export function openRow(state: State, row: Row): Step {
  switch (row.type) {
    case "agent": {
      const { agent } = row;
      const asks = agent.state === "blocked" || (state.screen?.agent === agent.id && state.screen.menu);
      return asks ? openDialog(state, agent.id) : onAgent(state, agent, "v");
    }
    case "ask":
      return { state: { ...state, page: { type: "ask", ask: row.ask, top: 0 } } };
    case "group": {
      const others = state.unfolded.filter((group) => group !== row.group);
      if (row.isOpen) return { state: { ...state, unfolded: others } };
      // The group's row goes to the top of its list, as far as that scrolls, so that its agents come into view.
      const tops = { ...state.tops, [row.group === "dead" ? "agents" : "queue"]: Infinity };
      return { state: { ...state, unfolded: [...others, row.group], tops } };
    }
  }
}

/** What a key does to an agent, in the list or on one of its pages. */
export function onAgent(state: State, agent: AgentRow, name: string): Step {
  const { id } = agent;
  switch (name) {
    case "enter":
      return { state, action: { type: "jump", agent: id } };
    case "a":
    case "d":
      return answerRequest(state, id, name === "a" ? "allow" : "deny");
    case "s":
      return startTyping(state, { type: "send", agent: id, text: "" });
    case "v":
      return { state: { ...state, page: { type: "result", agent: id, top: 0 } } };
    case "H":
      return { state: { ...state, page: { type: "history", agent: id, top: Infinity } } };
    case "R":
      return { state, action: { type: "resume", agents: [id] } };
    case "S": {
      // A turn that begins after the question was put is not cut short.
      const force = isInTurn(agent.state) && !isDead(agent);
      return ask(state, force ? `Stop ${id} in mid-turn?` : `Stop ${id}?`, { type: "stop", agent: id, force });
    }
    case "x":
      if (!agent.failure && !isDead(agent) && agent.state !== "done") {
        return refuse(state, `${id} is ${agent.state}, and has nothing to dismiss; S stops it`);
      }
      return { state: { ...state, page: undefined }, action: { type: "dismiss", agents: [agent] } };
    default:
      return { state };
  }
}

function ask(state: State, question: string, action: Action): Step {
  return { state: { ...state, confirm: { question, action } } };
}
