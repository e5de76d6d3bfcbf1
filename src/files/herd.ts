import { answersTo } from "../agents/identity/identity.ts";
import { type Agent, isInTurn } from "../agents/registry/agent.ts";
import { listAgents } from "../agents/registry/records.ts";
import type { Registry } from "../agents/registry/registry.ts";
import { hasExited } from "../agents/status/liveness.ts";
import { holdsAfter, mayHaveFileClaims } from "../leases/hold_index.ts";
import type { Hold } from "../leases/lease.ts";
import { liveHolds, readHolds } from "../leases/lease_store.ts";
import { fileSetsOverlap, filesOfClaim, filesOfPath } from "../leases/paths/file_set.ts";
import type { FileSet } from "../leases/paths/file_set.ts";
import { splitPath } from "../leases/paths/disk.ts";
import { holdsCovering } from "../leases/paths/guard.ts";
import { isPathResource } from "../leases/paths/name.ts";
import { samePane } from "../panes/pane.ts";
import { HOUR } from "../platform/duration.ts";
import type { Draft } from "./record/draft.ts";
import type { Author } from "./record/file.ts";
import { TRACKED_AGENTS, type TrackedAgent } from "./record/tracked_agent.ts";

/** The parts of a registry that the file record reads. */
export type Bus = Pick<Registry, "store" | "env" | "policy">;

/** A tracked agent that is still running. */
export interface Member {
  tracked: TrackedAgent;
  agent: Agent;
  inTurn: boolean;
}

// With no process on record, a killed agent would stay in mid-turn for days.
const SILENT_TURN_MS = HOUR;
// For more files than this, reading every claim once is cheaper than a search for each.
const MAX_SEARCHES = 64;

/** The live agents and their claims on files. Each is read from the bus once, and only if it is asked for. */
export class Herd {
  readonly #bus: Bus;
  #agents: Promise<Agent[]> | undefined;
  readonly #searches = new Map<string, Promise<Hold[]>>();
  #mayHaveClaims: Promise<boolean> | undefined;
  #claims: Promise<{ hold: Hold; files: FileSet[] }[]> | undefined;

  constructor(bus: Bus) {
    this.#bus = bus;
  }

  /** The live agents that the file record knows, by their keys. */
  async members(draft: Draft): Promise<Map<number, Member>> {
    const { store, env, policy } = this.#bus;
    this.#agents ??= store.read((reader) => listAgents(reader, policy))
      .then((agents) => agents.filter((agent) => agent.state !== "ended" && !hasExited(agent, env)));
    const agents = await this.#agents;
    const members = new Map<number, Member>();
    for (const { value: tracked } of await draft.list(TRACKED_AGENTS)) {
      const agent = agents.find(({ id, agent: kind }) => id === tracked.id && kind === tracked.kind) ??
        agents.find(({ formerIds, session }) => formerIds?.includes(tracked.id) && session === tracked.session);
      if (!agent) continue;
      const isHeardOf = agent.process !== undefined || store.now() - agent.updated < SILENT_TURN_MS;
      members.set(tracked.key, { tracked, agent, inTurn: isInTurn(agent.state) && isHeardOf });
    }
    return members;
  }

  /** Whether anybody may have a claim on files. */
  mayHaveClaims(): Promise<boolean> {
    return this.#mayHaveClaims ??= this.#bus.store.read(mayHaveFileClaims);
  }

  /** An agent's live claims on files that are newer than the hold `since`. */
  newClaimsOf(agent: Pick<Agent, "id" | "formerIds" | "place">, since: number): Promise<Hold[]> {
    const { store, env } = this.#bus;
    return store.read(async (reader) => {
      const own = (await holdsAfter(reader, since)).filter((hold) => isHeldBy(hold, agent));
      return await liveHolds(reader, own.filter(({ resource }) => isPathResource(resource)), env);
    });
  }

  #allClaims(): Promise<{ hold: Hold; files: FileSet[] }[]> {
    const { store, env } = this.#bus;
    return this.#claims ??= store.read((reader) => readHolds(reader, env)).then((holds) =>
      holds.filter(({ resource }) => isPathResource(resource))
        .map((hold) => ({ hold, files: filesOfClaim(hold.resource) }))
    );
  }

  /** The holds that cover a real path. */
  async holdsOn(path: string): Promise<Hold[]> {
    const { store, env } = this.#bus;
    if (!this.#searches.has(path) && this.#searches.size < MAX_SEARCHES) {
      this.#searches.set(path, store.read((reader) => holdsCovering(reader, path, env)));
    }
    const searched = this.#searches.get(path);
    if (searched) return await searched;
    const claims = await this.#allClaims();
    const file = claims.length > 0 ? [filesOfPath(splitPath(path))] : [];
    return claims.filter(({ files }) => fileSetsOverlap(files, file)).map(({ hold }) => hold);
  }
}

/** What an author is called now. */
export function nameOf(author: Author, members: Map<number, Member>): string {
  return members.get(author.key)?.agent.id ?? author.name;
}

/** Whether a hold was claimed under an agent's name, or from its pane. */
export function isHeldBy({ holder }: Hold, agent: Pick<Agent, "id" | "formerIds" | "place">): boolean {
  if (holder.pane && agent.place) return samePane(holder.pane, agent.place);
  return answersTo({ name: agent.id, formerNames: agent.formerIds, job: "", run: "", pid: "" }, holder.name);
}
