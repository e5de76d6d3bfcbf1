import assert from "node:assert/strict";
import type { ProcessOptions, Result, Sandbox } from "../support/e2e.ts";

/** What `doctor --json` found. */
export class Findings {
  readonly all: { check: string; status: string; detail: string; remedy: string | null }[];

  /** Also checks what holds for every run: the exit code, and a remedy with each finding that needs one. */
  constructor({ code, stdout, stderr }: Result) {
    assert.equal(stderr, "");
    this.all = JSON.parse(stdout);
    assert.equal(code, this.all.some(({ status }) => status === "fail") ? 1 : 0);
    for (const { status, remedy } of this.all) assert.equal(Boolean(remedy), status !== "ok", stdout);
  }

  /** Asserts a finding of `check`, written as `STATUS: DETAIL => REMEDY`. */
  has(check: string, pattern: RegExp): this {
    const found = this.all.filter((finding) => finding.check === check);
    assert.match(found.map(({ status, detail, remedy }) => `${status}: ${detail} => ${remedy}`).join("\n"), pattern);
    return this;
  }
}

export async function doctor(bus: Sandbox, options?: ProcessOptions): Promise<Findings> {
  return new Findings(await bus.run(["doctor", "--json"], options));
}

/** Whether a test can make a folder read-only, even for root. */
export function canMount(): boolean {
  try {
    return new Deno.Command("unshare", { args: ["-rm", "mount", "--bind", "/tmp", "/tmp"] }).outputSync().success;
  } catch {
    return false;
  }
}
