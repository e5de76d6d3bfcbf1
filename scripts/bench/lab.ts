import { namedProgram } from "../lib/named_program.ts";
import { Site } from "./site.ts";

/** A program to measure. */
export interface Subject {
  name: string;
  /** Its name on the PATH. */
  command: "muxbus" | "hcom" | "herdlet" | "bermuda";
  argv: string[];
}

/** The programs that muxbus is held against. Any may be missing. */
export type Peers = Partial<Record<"hcom" | "herdlet" | "bermuda" | "baseline", Subject>>;

/** The peers that the environment names. */
export function findPeers(): Peers {
  const peers: Peers = {};
  for (const name of ["hcom", "herdlet", "bermuda", "baseline"] as const) {
    const path = namedProgram(`${name.toUpperCase()}_BIN`);
    if (path) peers[name] = { name, command: name === "baseline" ? "muxbus" : name, argv: [path] };
  }
  return peers;
}

/** The programs to compare, and the scratch space in which they run. */
export class Lab {
  readonly root: string;
  readonly muxbus: Subject;
  readonly #peers: Peers;
  readonly #sites: Site[] = [];

  constructor(root: string, muxbus: Subject, peers: Peers) {
    this.root = root;
    this.muxbus = muxbus;
    this.#peers = peers;
  }

  /** Those of the named peers that are there. */
  peers(...names: (keyof Peers)[]): Subject[] {
    return names.flatMap((name) => this.#peers[name] ?? []);
  }

  /** Installs a program in a new home. */
  site(subject: Subject = this.muxbus): Site {
    this.#sites.push(new Site(subject, Deno.makeTempDirSync({ dir: this.root })));
    return this.#sites.at(-1)!;
  }

  /** Ends what a part left running, so that the next has the machine to itself. */
  async clear(): Promise<void> {
    for (const site of this.#sites.splice(0)) await site.stop();
  }
}
