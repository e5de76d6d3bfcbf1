import type { Harness } from "../../harnesses/harness.ts";
import { inputRulesOf, isCommand } from "../../harnesses/input_rules.ts";

/** One look at the pane, perhaps an Enter, and then a wait for the text to leave the input box. */
export interface Round {
  enter: boolean;
  ms: number;
}

// How long each Enter gets. A slow program still has the last one queued, and the next could answer a menu.
const PROMPT_ROUNDS: Round[] = [
  { enter: true, ms: 750 },
  { enter: true, ms: 1500 },
  { enter: true, ms: 3000 },
  // A program that has just started on a busy machine may take longer still.
  { enter: false, ms: 7000 },
];
const PATIENT_ROUNDS: Round[] = [{ enter: true, ms: 9000 }, { enter: true, ms: 3000 }];
// A command opens its dialog at once, where an Enter too many would choose. The early look is for one that exits.
const COMMAND_ROUNDS: Round[] = [{ enter: true, ms: 750 }, { enter: false, ms: 5000 }, { enter: true, ms: 3000 }];

/** When to press Enter for a text, and how long to wait each time. */
export function roundsFor(text: string, harness: Harness | undefined): Round[] {
  if (isCommand(text, harness)) return COMMAND_ROUNDS;
  return inputRulesOf(harness).spareEnterActs ? PATIENT_ROUNDS : PROMPT_ROUNDS;
}
