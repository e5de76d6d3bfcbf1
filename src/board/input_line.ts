import type { Key } from "./keys.ts";
import { graphemes } from "./line.ts";
import type { Draft, State, Step } from "./state.ts";

// Backspace looks no further back than this, so it stays quick after a huge paste.
const MAX_LOOK_BACK = 256;

/** Opens the input line, with what was last refused for the same agent, thread or ask. */
export function startTyping(state: State, draft: Draft): Step {
  return takeUnsent({ ...state, input: draft }, state.unsent.findLast((old) => targetOf(old) === targetOf(draft)));
}

/** What a key does while the input line is open. */
export function whileTyping(state: State, input: NonNullable<State["input"]>, key: Key): Step {
  const edited = (text: string): Step => ({
    state: {
      ...state,
      input: { ...input, text },
      ...(input.type === "filter" && { filter: text }),
    },
  });
  if (key.type !== "key") return edited(input.text + (key.type === "char" ? key.char : key.text));
  switch (key.name) {
    case "backspace":
      return edited(
        input.text.slice(0, -MAX_LOOK_BACK) + graphemes(input.text.slice(-MAX_LOOK_BACK)).slice(0, -1).join(""),
      );
    case "ctrl-w":
      return edited(input.text.trimEnd().replace(/(?<!\S)\S+$/, ""));
    case "ctrl-u":
      return edited("");
    case "up":
      return takeUnsent(state, input.type !== "filter" && !input.text ? state.unsent.at(-1) : undefined);
    case "escape":
    case "ctrl-c":
      return { state: { ...edited("").state, input: undefined } };
    case "enter":
      return {
        state: { ...state, input: undefined },
        action: input.type !== "filter" && input.text.trim() ? input : undefined,
      };
    default:
      return { state };
  }
}

function takeUnsent(state: State, draft: Draft | undefined): Step {
  if (!draft || !state.input) return { state };
  const unsent = state.unsent.filter((other) => other !== draft);
  return { state: { ...state, unsent, input: { ...state.input, text: draft.text } } };
}

function targetOf(draft: Draft): string {
  return `${draft.type} ${draft.type === "send" ? draft.agent : draft.type === "post" ? draft.thread : draft.ask.seq}`;
}
