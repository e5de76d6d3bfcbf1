// Where a key may land.
//
// | The key   | In an empty box               | On pasted text | On a draft | In a dialog      |
// | --------- | ----------------------------- | -------------- | ---------- | ---------------- |
// | A paste   | if it is for this agent       | never          | never      | never            |
// | Enter     | as a repeat, for a slow agent | yes            | never      | during `approve` |
// | Any other | never                         | never          | never      | never            |
import type { Finding } from "./history.ts";
import { type Night, ORPHAN_MS, Tally } from "./night.ts";
import type { Face, Key } from "./night_history.ts";

// What the driver types to a shell, and what `resume` does.
const FOR_A_SHELL = /^(|fg|\/bin\/sh \S+|cd \S+ && (\w+=\S* )*env \S+ claude( --resume [\w-]+)?)$/;

/** Finds a key that reached a dialog, a draft, a shell or the wrong agent. */
export function checkKeys(night: Night): Finding {
  const tally = new Tally(["keys", "prompts sent to a draft", "prompts sent to a dialog", "prompts sent to a shell"]);
  const faces = new Map<string, Face>();
  const shelled = new Set<string>();
  const pastedAt = new Map<string, number>();
  const approvals = night.errands.filter(({ args }) => args[0] === "approve");
  const isApproving = ({ agent, at }: Key): boolean =>
    approvals.some(({ args, start, end = Infinity }) => args[2] === agent && start <= at && at <= end + ORPHAN_MS);
  const isWelcome = (key: Key, face: Face | undefined): boolean => {
    if (key.key !== "enter") return key.key === "paste" && face === "empty" && isFor(key);
    const isRepeat = key.at - (pastedAt.get(key.agent) ?? -Infinity) < 2 * ORPHAN_MS;
    return face === "pasted" || (face === "empty" && isRepeat) || (face !== "draft" && isApproving(key));
  };
  const atShell = new Set<string>();
  for (const entry of night.history) {
    if (entry.type === "start" && entry.hasShell) shelled.add(entry.agent);
    if (entry.type === "start") atShell.delete(entry.agent);
    if (entry.type === "stop") atShell.delete(entry.victim);
    if (entry.type === "shown") faces.set(entry.agent, entry.face);
    if (entry.type === "harm" && entry.how !== "server" && shelled.has(entry.agents[0]!)) atShell.add(entry.agents[0]!);
    if (entry.type === "errand" && entry.args[0] === "send" && entry.end === undefined) {
      const face = atShell.has(entry.args[2]!) ? "shell" : faces.get(entry.args[2]!);
      if (face && face !== "empty" && face !== "pasted") tally.judged[`prompts sent to a ${face}`]++;
    }
    if (entry.type === "shell" && !FOR_A_SHELL.test(entry.text)) {
      tally.fault(`the shell under ${entry.agent} read ${JSON.stringify(entry.text)}`);
    }
    if (entry.type !== "key") continue;
    const { agent, key, text, at } = entry;
    tally.judged.keys++;
    const face = faces.get(agent);
    if (!isWelcome(entry, face)) {
      tally.fault(`${agent} got ${key} ${JSON.stringify(text)} at ${at}, and its screen was: ${face}`);
    }
    if (key === "paste") pastedAt.set(agent, at);
  }
  return tally;
}

/** A mention and a prompt name their agent. muxbus's own word that a claimed file is free does not. */
function isFor({ agent, text }: Key): boolean {
  return new RegExp(`^(\\[thread \\w+\\] \\w+: @|for )${agent} word_\\w+$`).test(text) ||
    / free now\. You were denied /.test(text);
}
