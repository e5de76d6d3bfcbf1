import { hasCode } from "../../platform/errors.ts";
import type { Store } from "../../store/store.ts";
import type { Transaction } from "../../store/table.ts";
import type { Agent, Report } from "./agent.ts";
import type { Policy } from "./policy.ts";
import { applyReport } from "./records.ts";

// A commit has room for 1,000 writes and 800 KiB. A report stores its record twice, and makes few writes unless it adds to the history.
// A group that breaks one of the limits on keys is halved, until it fits or the report at fault stands alone.
const MAX_REPORTS = 150;
const MAX_CHARACTERS = 80_000;
const RECORD_OVERHEAD = 300;

interface Pending {
  report: Report;
  resolve(agent: Agent): void;
  reject(error: unknown): void;
}

/** Commits reports in groups: those that arrive while one commit reaches the disk share the next. */
export class ReportQueue {
  readonly #store: Store;
  readonly #policy: Policy;
  #pending: Pending[] = [];
  #committing = false;

  constructor(store: Store, policy: Policy) {
    this.#store = store;
    this.#policy = policy;
  }

  /** Resolves with the new record once it is on disk. */
  submit(report: Report): Promise<Agent> {
    return new Promise((resolve, reject) => {
      this.#pending.push({ report, resolve, reject });
      if (!this.#committing) void this.#drain();
    });
  }

  async #drain(): Promise<void> {
    this.#committing = true;
    let most = MAX_REPORTS;
    while (this.#pending.length > 0) {
      let taken = this.#pending.length;
      try {
        const replies = await this.#store.transact((tx) => this.#applyGroup(tx, most, (count) => taken = count));
        for (const reply of replies) reply();
        this.#pending.splice(0, replies.length);
        most = Math.min(most + 1, MAX_REPORTS);
      } catch (error) {
        if (hasCode(error, "too_large") && taken > 1) most = taken >> 1;
        else for (const { reject } of this.#pending.splice(0, taken)) reject(error);
      }
    }
    this.#committing = false;
  }

  async #applyGroup(tx: Transaction, most: number, onTaken: (count: number) => void): Promise<(() => void)[]> {
    const replies: (() => void)[] = [];
    let size = 0;
    for (const { report, resolve, reject } of this.#pending.slice(0, most)) {
      if (size > MAX_CHARACTERS) break;
      onTaken(replies.length + 1);
      try {
        const agent = await applyReport(tx, report, this.#policy);
        size += Math.max(RECORD_OVERHEAD, JSON.stringify(agent).length);
        replies.push(() => resolve(agent));
      } catch (error) {
        if (!hasCode(error, "too_large", "not_found")) throw error;
        replies.push(() => reject(error));
      }
    }
    return replies;
  }
}
