import type { Budget } from "./budget.ts";

/** What is at a path. Where a function gives undefined instead, only running the line would tell. */
export type Kind = "file" | "directory" | "missing";

/** What the line has put at a path. */
export interface Entry {
  kind: Kind | undefined;
  /** The files, as they were before the line, from which its text derives. */
  from: readonly string[];
  /** Its text, if the line spells that out. */
  text?: string;
  /** For a pipe: the files that one would read by seeing its text. */
  shows?: readonly string[];
  /** For a directory that was moved or copied here: where the real disk has its contents. */
  origin?: string;
}

/** Starts each name that `mktemp` gives. No real path can hold it. */
export const TEMPORARY = "/\0";

/** Starts the name of each pipe. Pipes are kept here because their text too depends on the way taken. */
export const PIPE = `${TEMPORARY}|`;

const MOST_NAMES = 1_000;

/** The real disk, seen through the changes that the line has made so far. It never writes. */
export class Disk {
  /** A program has run that may have made any file. */
  stirred = false;
  #changes = new Map<string, Entry>();
  /** The types that listings of the real disk gave, which spares a look at each file. All forks share them. */
  #listed = new Map<string, "f" | "d" | "l">();
  readonly #budget: Budget;

  constructor(budget: Budget) {
    this.#budget = budget;
  }

  /** A copy that can change apart from this one. */
  fork(): Disk {
    this.#budget.spend(this.#changes.size / 20);
    const copy = new Disk(this.#budget);
    copy.stirred = this.stirred;
    copy.#changes = new Map(this.#changes);
    copy.#listed = this.#listed;
    return copy;
  }

  /** Keeps only what holds on `other` too. */
  join(other: Disk): void {
    const differing = [...this.#changes.keys(), ...other.#changes.keys()]
      .filter((path) => this.#changes.get(path) !== other.#changes.get(path))
      .map((path): [string, Entry] => [path, {
        kind: this.kind(path) === other.kind(path) ? this.kind(path) : undefined,
        from: [...new Set([...this.sources(path), ...other.sources(path)])],
        shows: [...new Set([...this.entry(path)?.shows ?? [], ...other.entry(path)?.shows ?? []])],
        origin: path,
      }]);
    for (const [path, entry] of differing) this.#changes.set(path, entry);
    this.stirred ||= other.stirred;
  }

  /** Notes that a program has run which may have made or changed any file. */
  stir(): void {
    this.stirred = true;
    for (const [path, entry] of this.#changes) {
      if (entry.text !== undefined && !path.startsWith(PIPE)) this.#changes.set(path, { ...entry, text: undefined });
    }
  }

  /** What the line has put at `path`, if anything. */
  entry(path: string): Entry | undefined {
    return this.#changes.get(path);
  }

  /** Notes what is now at `path`, in place of all that was there. */
  put(path: string, entry: Entry): void {
    if (entry.kind !== "file") {
      this.#budget.spend(this.#changes.size / 100);
      for (const below of this.#changes.keys()) if (below.startsWith(`${path}/`)) this.#changes.delete(below);
    }
    this.#changes.set(path, entry);
  }

  /** Makes `to` a copy of the file or directory `path`. */
  copy(path: string, to: string): void {
    const below = [...this.#changes].filter(([inner]) => inner.startsWith(`${path}/`));
    const origin = this.#changes.has(path) ? this.#changes.get(path)!.origin : this.#onDisk(path);
    this.put(to, { kind: this.kind(path), from: this.sources(path), text: this.entry(path)?.text, origin });
    for (const [inner, entry] of below) this.#changes.set(to + inner.slice(path.length), entry);
  }

  /** What is at `path`, through any link. */
  kind(path: string): Kind | undefined {
    const changed = this.#changes.get(path);
    const isDirectory = (real: string): boolean => {
      const type = this.#listed.get(real) ?? "l";
      return type === "l" ? Deno.statSync(real).isDirectory : type === "d";
    };
    const kind = changed
      ? changed.kind
      : this.#look(path, (real) => isDirectory(real) ? "directory" : "file") ?? "missing";
    return kind === "missing" && this.stirred ? undefined : kind;
  }

  /** Whether `path` is itself a symbolic link. */
  isLink(path: string): boolean {
    return this.typeOf(path) === "l";
  }

  /** Whether `path` is itself a file, a directory or a link, as `find -type` spells those. */
  typeOf(path: string): "f" | "d" | "l" | undefined {
    const kind = this.#changes.get(path)?.kind;
    if (kind) return kind === "missing" ? undefined : kind === "file" ? "f" : "d";
    return this.#look(path, (real) => {
      if (this.#listed.has(real)) return this.#listed.get(real);
      const { isSymlink, isDirectory } = Deno.lstatSync(real);
      return isSymlink ? "l" : isDirectory ? "d" : "f";
    });
  }

  /** The details of a file that the line has not changed. */
  stat(path: string): Deno.FileInfo | undefined {
    return this.#look(path, Deno.statSync);
  }

  /** `path` without links, where the real disk tells. */
  real(path: string): string {
    return this.#look(path, Deno.realPathSync) ?? path;
  }

  /** The files, as they were before the line, from which the text at `path` derives. */
  sources(path: string): readonly string[] {
    return this.#changes.get(path)?.from ?? [this.#onDisk(path) ?? path];
  }

  /** The sorted names in a directory, or undefined if they are too many. */
  list(directory: string): string[] | undefined {
    const names = new Set<string>();
    const changed = this.#changes.get(directory);
    const real = changed ? changed.origin : this.#onDisk(directory);
    try {
      for (const { name, isSymlink, isDirectory } of real === undefined ? [] : Deno.readDirSync(real)) {
        this.#listed.set(inside(real!, name), isSymlink ? "l" : isDirectory ? "d" : "f");
        if (names.add(name).size > MOST_NAMES) break;
      }
    } catch {
      // What cannot be listed is empty to the shell too.
    }
    this.#budget.spend(2 + (names.size + this.#changes.size) / 10);
    if (names.size > MOST_NAMES) return undefined;
    for (const [path, { kind }] of this.#changes) {
      if (parentOf(path) !== directory) continue;
      if (kind === "missing") names.delete(nameOf(path));
      else names.add(nameOf(path));
    }
    return [...names].sort();
  }

  #look<T>(path: string, ask: (path: string) => T): T | undefined {
    this.#budget.spend(1);
    const real = this.#changes.has(path) ? undefined : this.#onDisk(path);
    try {
      return real === undefined ? undefined : ask(real);
    } catch {
      return undefined;
    }
  }

  /** Where the real disk has `path`, given what has happened to the directories above it. */
  #onDisk(path: string): string | undefined {
    for (let above = parentOf(path); above !== "/" && this.#changes.size > 0; above = parentOf(above)) {
      const entry = this.#changes.get(above);
      if (entry) return entry.origin === undefined ? undefined : entry.origin + path.slice(above.length);
    }
    return path;
  }
}

/** The directory that holds an absolute path. */
export function parentOf(path: string): string {
  return path.slice(0, Math.max(1, path.lastIndexOf("/")));
}

/** The last part of a path. */
export function nameOf(path: string): string {
  return path.split("/").findLast((part) => part !== "") ?? "";
}

/** The path of `name` in an absolute directory. */
export function inside(directory: string, name: string): string {
  return directory === "/" ? `/${name}` : `${directory}/${name}`;
}
