import type { Menu, ScreenReading } from "../../harnesses/screen.ts";
import { answerMenu, notChosen } from "../../panes/typing/answer_menu.ts";
import type { Answer } from "../../panes/typing/approval.ts";
import { untilRedrawn } from "../../panes/typing/redraw.ts";
import { refusalError } from "../../panes/typing/refusal.ts";
import { readPane } from "../../panes/typing/pane_view.ts";
import { SECOND } from "../../platform/duration.ts";
import { sleep } from "../../platform/timers.ts";
import { stateAfterAnswer } from "../screen_check/corrections.ts";
import type { AgentDetail } from "../api/methods.ts";
import type { RegistryApi } from "../api/registry_api.ts";
import { typingTo } from "./sender_options.ts";
import { requireOwnPane, type Target } from "./target.ts";

const DRAWING_MS = 3 * SECOND;
const POLL_MS = 100;

/** What an agent asks of a person: the message with which it is blocked, the dialog on its screen, or both. */
export interface Request {
  message?: string;
  menu?: Menu;
}

/** How to answer a menu. */
export interface ApproveOptions {
  answer: Answer;
  /** What the person has read. If the agent asks something else by now, nothing is pressed. */
  seen?: Request;
  /** Press the key even where no menu is to be seen. */
  force: boolean;
  /** A wait for the next state follows, so the agent counts as answered even if its menu could not be read. */
  wait: boolean;
}

/** What an answer left behind. */
export interface Approved {
  /** The agent's record from just before the keys. */
  before: AgentDetail | undefined;
  /** The dialog goes on with another question. */
  asksAgain: boolean;
  /** The agent may now be `idle`: most take a denial for an interruption, and no turn follows a dialog at start. */
  mayIdle: boolean;
}

/** Answers the menu in a target's pane. */
export async function approve(
  api: RegistryApi,
  target: Target,
  { answer, seen, force, wait }: ApproveOptions,
): Promise<Approved> {
  if (target.agent?.state === "blocked") await untilDrawn(api, target, target.agent, force);
  let before = target.agent;
  const result = await answerMenu(target.pane, answer, {
    ...typingTo(api, target, force),
    seen: seen?.menu,
    beforeKeys: async () => {
      before = before && (await api.find(before.id) ?? before);
      if (seen?.message !== undefined && seen.message !== blockedMessage(before)) throw notChosen("the dialog changed");
      if (!force) await requireOwnPane(api, { ...target, agent: before });
    },
    wentOn: async () => {
      const now = before?.state === "blocked" ? await api.find(before.id) : undefined;
      // An agent's hooks and its multiplexer may both report one dialog.
      return now !== undefined && now.position !== before?.position && (now.state !== "blocked" || !now.agent);
    },
  });
  if (result.outcome === "refused") throw refusalError(result, target.id);
  // No agent reports an answered dialog. Its own next report may already be in, and must not be overwritten.
  if (before?.state === "blocked" && !result.asksAgain && (wait || result.outcome === "answered")) {
    const report = { id: before.id, state: stateAfterAnswer(before), message: "", if_position: before.position };
    await api.call("agent.report", report).catch(() => {});
  }
  return { before, asksAgain: result.asksAgain, mayIdle: Boolean(result.denied || before?.blockedAtStart) };
}

/** The message of an agent that is blocked, or "" if it gave none. Undefined for any other agent. */
export function blockedMessage(agent: Pick<AgentDetail, "state" | "message"> | undefined): string | undefined {
  return agent?.state === "blocked" ? agent.message ?? "" : undefined;
}

/** Waits for the dialog that a blocked agent has reported to be on its screen. */
async function untilDrawn(api: RegistryApi, target: Target, agent: AgentDetail, force: boolean): Promise<void> {
  const options = typingTo(api, target, force);
  // A program may report a dialog before drawing it, and show its input box until then.
  const isEarly = ({ menu, draft }: ScreenReading): boolean =>
    !menu && draft !== undefined && Math.abs(api.registry.store.now() - agent.updated * SECOND) < DRAWING_MS;
  let paneView = await readPane(target.pane, options);
  while ("reading" in paneView && isEarly(paneView.reading)) {
    await sleep(POLL_MS);
    paneView = await readPane(target.pane, options);
  }
  if ("outcome" in paneView || await untilRedrawn(paneView, options) === paneView) return;
  // Only the record tells that the dialog after a redraw is the one that was there before it.
  if ((await api.find(agent.id))?.position !== agent.position) throw notChosen("the dialog changed");
}
