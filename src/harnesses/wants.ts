// The messages of a blocked agent. Each begins with fixed words, which scripts look for, and goes on with what is wanted.
import { textAt } from "./payload.ts";
import type { FileUse, ToolAction } from "./tool_call.ts";

const VERBS: Record<FileUse["type"], string> = {
  read: "read",
  edit: "edit",
  replace: "write",
  remove: "delete",
  move: "move",
};

/** The message for a request for permission. */
export function awaitingApproval(what: string | undefined): string {
  return what ? `awaiting approval: ${what}` : "awaiting approval";
}

/** The message for a question. */
export function awaitingAnswer(question: string | undefined): string {
  return question ? `awaiting an answer: ${question}` : "awaiting an answer";
}

/** The questions in the input of a tool that asks the person, on one line. Undefined for any other input. */
export function questionsIn(input: unknown): string | undefined {
  const { questions } = (input ?? {}) as { questions?: unknown };
  if (!Array.isArray(questions)) return undefined;
  return questions.flatMap((each) => textAt(each, "question") ?? []).join(" ") || undefined;
}

/** A call in a few words: its command, what it does to which files, or else its tool and the subject of its input. */
export function describeCall(
  { command, files }: ToolAction,
  { tool, input, cwd }: { tool: string | undefined; input: unknown; cwd: string | undefined },
): string {
  if (command) return command;
  if (files.length > 0) return files.map(({ type, path }) => `${VERBS[type]} ${shortPath(path, cwd)}`).join(", ");
  const subject = ["url", "query", "command", "path", "description"].map((name) => textAt(input, name)).find(Boolean);
  return [tool, subject].filter(Boolean).join(" ");
}

/** A path from `cwd` on, if it lies there, so that a short message still reaches the file's name. */
export function shortPath(path: string, cwd: string | undefined): string {
  return cwd && path.startsWith(`${cwd}/`) ? path.slice(cwd.length + 1) : path;
}
