import type { TextRef } from "./texts.ts";

/** A prompt that an agent was given. */
export interface GivenPrompt {
  /** The journal position of its report. */
  position: number;
  digest: string;
  /** It was typed in mid-turn, and the agent may not have read it yet. */
  queued?: boolean;
}

/** What an agent's hooks know of a turn that has not finished. */
export interface OpenTurn {
  /** The prompts that await its answer. */
  prompts: GivenPrompt[];
  /** Its answer so far: one text, or two if a mention or a prompt made it go on. */
  texts: TextRef[];
  /** A mention or a prompt made it go on, so the next text adds to the answer and replaces nothing. */
  extended?: boolean;
}
