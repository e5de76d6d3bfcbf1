import type { AgentRow } from "../../src/agents/status/overview.ts";
import { decodeKeys, type Key } from "../../src/board/keys.ts";
import { onKey } from "../../src/board/on_key.ts";
import { render } from "../../src/board/render.ts";
import { onChange } from "../../src/board/settle.ts";
import { type Action, initialState, type Size, type State } from "../../src/board/state.ts";
import type { Hold } from "../../src/leases/lease.ts";
import type { Message } from "../../src/threads/message.ts";

export const NOW = Date.UTC(2026, 0, 15, 12);
export const [UP, DOWN, ESC, ENTER, TAB] = ["\x1b[A", "\x1b[B", "\x1b", "\r", "\t"];

export const who = (name: string) => ({ name, job: "", run: "", pid: "7" });

export function agent(id: string, state = "working", message = ""): AgentRow {
  const unset = { pane: null, cwd: null, session: null, failure: null, resets_at: null };
  return { id, state, message, agent: "claude", ...unset, updated: NOW / 1000 - 5 };
}

/** The agents `w01`, `w02` and so on. */
export function herd(count: number): AgentRow[] {
  return Array.from({ length: count }, (_, n) => agent(`w${String(n + 1).padStart(2, "0")}`));
}

export function failed(id: string, failure: AgentRow["failure"], message = "", resets_at: number | null = null) {
  return { ...agent(id, failure === "crash" ? "gone" : "done", message), failure, resets_at };
}

/** An action that approves the request with this message. */
export function approval(agent: string, message = "") {
  return { type: "approve", agent, answer: "allow", seen: { message, menu: undefined } };
}

export function message(seq: number, body: string, kind: Message["kind"] = "note", name = "ada"): Message {
  return { seq, body, kind, by: who(name), thread: "global", at: NOW - 60_000, ordinal: seq };
}

export function hold(resource: string, name: string, ttl: number, why = ""): Hold {
  const claim = { id: 1, thread: "global", token: 1, slots: 1, slot: 1, since: NOW, claimedAt: NOW };
  return { ...claim, resource, holder: who(name), why, ttl, expiresAt: ttl ? NOW + ttl : undefined };
}

/** A view with no terminal. */
export class View {
  state: State;
  size: Size;
  actions: Action[] = [];

  constructor(data: Partial<State>, size: Size = { columns: 80, rows: 24 }) {
    this.size = size;
    this.state = onChange(initialState("board", "global", NOW), data, size);
  }

  /** Presses keys, each given as the terminal sends it. */
  press(...keys: (string | Key)[]): this {
    const decode = (key: string): Key[] => key === ESC ? [{ type: "key", name: "escape" }] : decodeKeys(key).keys;
    for (const key of keys.flatMap((each) => typeof each === "string" ? decode(each) : each)) {
      const { state, action } = onKey(this.state, key, this.size);
      this.state = state;
      if (action) this.actions.push(action);
    }
    return this;
  }

  change(data: Partial<State>): this {
    this.state = onChange(this.state, data, this.size);
    return this;
  }

  /** Lets enough time pass for a person to read the screen. */
  pause(): this {
    return this.change({ now: this.state.now + 1000 });
  }

  get rows(): string[] {
    return render(this.state, this.size).map((line) => line.map(({ text }) => text).join(""));
  }

  get text(): string {
    return this.rows.join("\n");
  }
}
