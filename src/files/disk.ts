import { entryAt, joinPath, realNames, splitPath } from "../leases/paths/disk.ts";

/** The version and the stamp of a path at which there is no regular file. */
export const ABSENT: string = "absent";

/** One look at a file. */
export interface Look {
  /** Equal for equal bytes: git's blob ids, or the stamp of a file that is too large to hash or cannot be read. */
  version: string;
  /** While {@link stampOf} gives this, the file has not changed. Empty if the file is too fresh to promise that. */
  stamp: string;
  /** When the file was last written, in epoch milliseconds. */
  modifiedAt?: number;
}

const MAX_HASHED = 8 * 1024 * 1024;
// Two writes within one tick of the file system's clock get the same time.
const TICK_MS = 20;
const COARSE_TICK_MS = 2000;
const [CR, LF] = [0x0d, 0x0a];

/** What one `stat` tells of a file. */
export function stampOf(path: string): string {
  return stampFrom(statOf(path));
}

/** The files as they are now. Within one hook call, it hashes each state of a file once. */
export class Disk {
  readonly #versions = new Map<string, Promise<string>>();

  /** Looks at a file. It is not read if it still has the stamp of `known`. */
  async look(path: string, known?: Look): Promise<Look> {
    const info = statOf(path);
    const stamp = stampFrom(info);
    if (!info?.isFile) return { version: ABSENT, stamp };
    const modifiedAt = info.mtime?.getTime() ?? 0;
    if (known?.stamp === stamp) return { version: known.version, stamp, modifiedAt };
    const isFresh = Math.abs(Date.now() - modifiedAt) < (modifiedAt % 1000 === 0 ? COARSE_TICK_MS : TICK_MS);
    const key = `${stamp} ${path}`;
    const version = this.#versions.get(key) ??
      (info.size > MAX_HASHED ? Promise.resolve(stamp) : blobIds(path).catch(() => stamp));
    this.#versions.set(key, version);
    return { version: await version, stamp: isFresh ? "" : stamp, modifiedAt };
  }
}

/** When a regular file was last written. */
export function modifiedAt(path: string): number | undefined {
  const info = statOf(path);
  return info?.isFile ? info.mtime?.getTime() : undefined;
}

/** When the nearest directory above a path last gained or lost a name. */
export function directoryChangedAt(path: string): number | undefined {
  const names = splitPath(path).slice(0, -1);
  return entryAt(names)?.mtime?.getTime() ?? (names.length > 0 ? directoryChangedAt(joinPath(names)) : undefined);
}

/** Where a read or a write of an absolute path lands. */
export function realPath(path: string): string {
  try {
    return Deno.realPathSync(path);
  } catch {
    return joinPath(realNames(splitPath(path)));
  }
}

/** Whether the last name of a path is a symbolic link. */
export function isLink(path: string): boolean {
  return entryAt(splitPath(path))?.isSymlink ?? false;
}

/** Whether a path leads to a directory. */
export function isDirectory(path: string): boolean {
  return statOf(path)?.isDirectory ?? false;
}

/** Whether `path` is `directory`, or below it. */
export function isWithin(path: string, directory: string): boolean {
  return path === directory || path.startsWith(directory.endsWith("/") ? directory : `${directory}/`);
}

/** Whether a path is that of a command's output, which is nobody's work and changes all the time. */
export function isLog(path: string): boolean {
  return /\.(log|out|output)$/i.test(path);
}

function statOf(path: string): Deno.FileInfo | undefined {
  try {
    return Deno.statSync(path);
  } catch {
    return undefined;
  }
}

function stampFrom(info: Deno.FileInfo | undefined): string {
  return info?.isFile ? `${info.ino}:${info.size}:${info.mtime?.getTime()}` : ABSENT;
}

/** Git may store a text with CRLF as it is or with LF, so such a text has both ids. */
async function blobIds(path: string): Promise<string> {
  const bytes = Deno.readFileSync(path);
  if (!bytes.includes(CR) || bytes.includes(0)) return await blobId(bytes);
  const converted = bytes.filter((byte, index) => byte !== CR || bytes[index + 1] !== LF);
  return `${await blobId(bytes)} ${await blobId(converted)}`;
}

async function blobId(bytes: Uint8Array): Promise<string> {
  const header = new TextEncoder().encode(`blob ${bytes.length}\0`);
  const blob = new Uint8Array(header.length + bytes.length);
  blob.set(header);
  blob.set(bytes, header.length);
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-1", blob));
  return Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("");
}
