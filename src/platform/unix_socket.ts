import { BusError } from "./errors.ts";
import { byteLength } from "./limits.ts";
import { fromDirectory } from "./process/own.ts";

// The room in a socket address on macOS; Linux has four bytes more.
const MAX_PATH = 103;

/** What to do about a sandbox that forbids Unix sockets. */
export const SANDBOX_REMEDY: string =
  "run `muxbus setup` outside it and restart the agent, then run muxbus by itself and not in a longer line";

/** Connects to a Unix socket. Undefined if nothing accepts there, or if a sandbox forbids it. */
export async function connectSocket(path: string): Promise<Deno.Conn | undefined> {
  try {
    return await nearSocket(path, (short) => Deno.connect({ transport: "unix", path: short }));
  } catch {
    return undefined;
  }
}

/** Throws `sandboxed` if the system forbids connecting to `path`, since a failure then says nothing of who listens. */
export async function requireSocketAccess(path: string): Promise<void> {
  try {
    (await nearSocket(path, (short) => Deno.connect({ transport: "unix", path: short }))).close();
  } catch (error) {
    if (isForbidden(error)) throw sandboxed(`connecting to ${path}`);
  }
}

/** Whether a failure is EPERM, as from a sandbox. A file's permissions give EACCES instead. */
export function isForbidden(error: unknown): boolean {
  return /operation not permitted/i.test(String(error));
}

/** The refusal of something that a sandbox forbids. */
export function sandboxed(what: string): BusError {
  return new BusError("sandboxed", `a sandbox forbids ${what} (operation not permitted)`, { hint: SANDBOX_REMEDY });
}

/** Whether anything accepts connections on a Unix socket. */
export async function isListening(path: string): Promise<boolean> {
  const connection = await connectSocket(path);
  connection?.close();
  return connection !== undefined;
}

/** Listens on a Unix socket that only this user can use. */
export async function listenSocket(path: string): Promise<Deno.Listener> {
  return await nearSocket(path, (short) => {
    const mask = Deno.umask(0o177);
    try {
      return Deno.listen({ transport: "unix", path: short });
    } finally {
      Deno.umask(mask);
    }
  });
}

/** Writes all of `bytes`. */
export async function writeAll(connection: Deno.Conn, bytes: Uint8Array): Promise<void> {
  for (let written = 0; written < bytes.length;) written += await connection.write(bytes.subarray(written));
}

/** Closes a connection or a listener that may be closed already. */
export function closeQuietly(resource: { close(): void }): void {
  try {
    resource.close();
  } catch {
    // Its other user closed it first.
  }
}

/**
 * A path too long for a socket address is reached by its last part, from inside its directory. Deno has made the
 * system call by the time that `connect` returns its promise.
 */
function nearSocket<T>(path: string, use: (path: string) => T): T {
  if (byteLength(path) <= MAX_PATH) return use(path);
  const slash = path.lastIndexOf("/");
  return fromDirectory(path.slice(0, slash + 1), () => use(path.slice(slash + 1)));
}
