import { type Night, ORPHAN_MS, ttlOf } from "./night.ts";
import type { Call } from "./night_history.ts";

/** A claim on a file, with the time in which it may have stood and the time in which it certainly did. */
interface FileClaim {
  agent: string;
  file: string;
  possible: [from: number, to: number];
  certain: [from: number, to: number];
}

/** The stand-ins' claims on files. */
export class FileClaims {
  readonly #claims: FileClaim[];

  constructor(night: Night) {
    const releases = Map.groupBy(night.threadErrands("release"), ({ agent, args }) => `${agent} ${args[2]}`);
    this.#claims = night.threadErrands("claim").filter(({ code }) => !code).map((claim) => {
      const { agent, args, start, end } = claim;
      const later = (releases.get(`${agent} ${args[2]}`) ?? []).filter((release) => release.start > start);
      const releasedBy = later.find(({ code }) => code === 0)?.end ?? Infinity;
      return {
        agent,
        file: args[2]!.slice("path:".length),
        possible: [start, Math.min((end ?? start + ORPHAN_MS) + ttlOf(claim), releasedBy)],
        certain: [end ?? Infinity, Math.min(start + ttlOf(claim), later[0]?.start ?? Infinity)],
      };
    });
  }

  /** Whether another agent may have held a file of a call while the call was judged. */
  mayBlock(call: Call): boolean {
    return this.#against(call).some(({ possible: [from, to] }) => from <= call.end && to >= call.start);
  }

  /** Whether the agent itself may have held a file of a call, by a claim from before it was started at `startedAt`. */
  mayBlockFromBefore(call: Call, startedAt: number): boolean {
    return this.#claims.some(({ agent, file, possible: [from, to] }) =>
      agent === call.agent && file === (call.file ?? file) && from < startedAt && to >= call.start
    );
  }

  /** The other agent that held a call's file for all the time in which the call was judged. */
  holderAgainst(call: Call): string | undefined {
    return this.#against(call).find(({ certain: [from, to] }) => from < call.start && to > call.end)?.agent;
  }

  #against(call: Call): FileClaim[] {
    return this.#claims.filter(({ agent, file }) => agent !== call.agent && file === (call.file ?? file));
  }
}
