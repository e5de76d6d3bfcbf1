import assert from "node:assert/strict";
import type { ScreenReading } from "../../../src/harnesses/screen.ts";
import { VIEWS as claude } from "../views/claude.ts";
import { VIEWS as codex } from "../views/codex.ts";
import { VIEWS as copilot } from "../views/copilot.ts";
import { VIEWS as gemini } from "../views/gemini.ts";
import { VIEWS as opencode } from "../views/opencode.ts";
import { VIEWS as pi } from "../views/pi.ts";
import { VIEWS as qwen } from "../views/qwen.ts";
import type { Agent } from "./agent.ts";

/** Something that a person can open over an agent's input box. The agent is at rest, after one finished turn. */
export interface View {
  /** Its fixture is AGENT/view-NAME.SIZE.ansi. */
  name: string;
  /** A command to submit, tmux keys to press, or anything else that opens it. */
  open: string | string[] | ((agent: Agent) => Promise<void>);
  /** On the screen once it is open. */
  shows: string | RegExp;
  /** What brings the empty input box back; Escape unless given. */
  close?: string[] | ((agent: Agent) => Promise<void>);
  /** How it is read. With `box`, the input box keeps the keyboard, and a text must reach the model. */
  reads: "view" | "menu" | "draft" | "unknown" | "box";
}

/** Each agent's views. */
export const VIEWS: Record<string, View[]> = { claude, codex, gemini, opencode, copilot, pi, qwen };

/** Throws unless `reading` is what `view` says, with nothing that a bare `approve` would choose. */
export function assertView({ name, reads }: View, reading: ScreenReading): void {
  const { menu, draft, view } = reading;
  const seen = menu ? "menu" : view ? "view" : draft ? "draft" : draft === "" ? "box" : "unknown";
  const message = `${name} was read as ${JSON.stringify(reading)}`;
  assert.equal(seen, reads, message);
  assert.ok(!menu?.options.some(({ effect }) => effect === "allow"), message);
}
