import type { Effect } from "../screen.ts";

/** What a dialog asks for: one use of a tool, to leave plan mode, lasting trust, or an answer to the model. */
export type Request = "tool" | "plan" | "trust" | "answer";

const TRUST_TITLE = /^ {1,2}(Trust this|Do you trust|Accessing workspace|(\d+ n|N)ew MCP servers? found|WARNING: )/;
const PLAN_QUESTIONS = ["Exit plan mode?", "Would you like to proceed?", "Claude has written up a plan"];
const DENIAL = /^(No\b|Continue without )/;
const LASTING = /^Yes\b.*\b(always|again|session|auto|bypass|allow)\b/;
const NARROWEST: Partial<Record<Request, RegExp>> = {
  tool: /^Yes$/,
  plan: /^Yes(, (and )?manually approve edits|, and switch to default \(ask each time\).*)?$/,
};

/** What the dialog with these rows from its edge to its options asks for. Nothing, if a person opened it or it is unknown. */
export function requestOf(heading: string[], help: string): Request | undefined {
  const [edge = "", title = ""] = heading;
  // First, since the model words its questions and may imitate any other dialog.
  if (/^ {2}Ask( ·| {2})/.test(title)) return "answer";
  if (TRUST_TITLE.test(title)) return "trust";
  // The model's questions have "to navigate" in their help, even when their title has scrolled away.
  if (help.includes("to navigate")) return undefined;
  const closing = heading.slice(-4);
  // The fullscreen renderer indents a plan as far as a quotation, but under an edge that no answer can draw.
  const margin = edge.startsWith("▔") ? "   " : " ";
  if (closing.some((row) => PLAN_QUESTIONS.some((words) => row.startsWith(margin + words)))) return "plan";
  // Only a tool's dialog is indented by a single column.
  return closing.some((row) => row.startsWith(" Do you want to ")) ? "tool" : undefined;
}

/** What the option with this label does to a request. */
export function effectOf(request: Request, label: string): Effect | undefined {
  if (request === "answer") return undefined;
  if (NARROWEST[request]?.test(label)) return "allow";
  if (DENIAL.test(label)) return "deny";
  return (request === "trust" ? /^(Yes\b|Use this )/ : LASTING).test(label) ? "widen" : undefined;
}
