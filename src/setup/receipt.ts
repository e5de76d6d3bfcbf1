import { join, relative, resolve } from "node:path";
import * as v from "valibot";
import { type Change, readExactly } from "./changes.ts";

/** What setup wires only when asked, and keeps from then on. */
export interface Extras {
  /** `--allow-tmux` was given. */
  tmux?: boolean;
  /** `--mcp` was given. */
  mcp?: boolean;
}

/** What uninstalling cannot tell from the files themselves. */
export interface Receipt extends Extras {
  /** The files and folders that setup made. */
  created: string[];
  tmux: boolean;
  /** The old names that were links to muxbus, and so were allowed too. */
  links: string[];
  /** The state directories of the buses that setup was run for. */
  stateDirs: string[];
}

const FILE = ".muxbus-setup.json";
const TEXTS = v.array(v.string());
const SCHEMA = v.object({
  created: TEXTS,
  tmux: v.boolean(),
  mcp: v.optional(v.boolean()),
  links: v.optional(TEXTS, []),
  stateDirs: v.optional(TEXTS, []),
});

/** The receipt in a config directory. If it is missing or damaged, uninstalling deletes fewer files. */
export function readReceipt(directory: string): Receipt {
  try {
    const stored = JSON.parse(readExactly(join(directory, FILE)) ?? "");
    const receipt = v.parse(SCHEMA, stored);
    return { ...receipt, created: receipt.created.map((path) => resolve(directory, path)) };
  } catch {
    return { created: [], tmux: false, links: [], stateDirs: [] };
  }
}

/** The change that stores a receipt, or with none removes it. Its paths are relative, so a home can move. */
export function receiptChange(directory: string, receipt?: Receipt): Change {
  const path = join(directory, FILE);
  const created = [...new Set(receipt?.created)].map((made) => relative(directory, made) || ".");
  return { path, before: readExactly(path), after: receipt && `${JSON.stringify({ ...receipt, created }, null, 2)}\n` };
}
