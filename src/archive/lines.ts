import { Buffer } from "node:buffer";
import { ImportError } from "./errors.ts";

/** The most bytes in a line, and in a file that has to be read whole. */
export const MAX_DOCUMENT: number = 64 * 1024 * 1024;

const CHUNK = 256 * 1024;
const NEWLINE = 0x0a;

/** A file or standard input. */
export interface ByteSource {
  readSync(buffer: Uint8Array): number | null;
}

/** The lines of UTF-8 text, without their line feeds. */
export function* readLines(source: ByteSource): Generator<string, void> {
  // It drops a byte order mark.
  const decoder = new TextDecoder("utf-8", { fatal: true });
  let parts: Uint8Array[] = [];
  let [size, line] = [0, 1];
  const take = (): string => {
    const bytes = parts.length === 1 ? parts[0] : Buffer.concat(parts);
    [parts, size] = [[], 0];
    try {
      return decoder.decode(bytes);
    } catch {
      throw new ImportError(line, "it is not UTF-8 text");
    }
  };
  for (let buffer, read; (read = source.readSync(buffer = new Uint8Array(CHUNK))) !== null;) {
    for (let rest = buffer.subarray(0, read); rest.length > 0; line++) {
      const end = rest.indexOf(NEWLINE);
      // A copy, or each short read from a pipe would keep a whole buffer.
      parts.push(end < 0 ? rest.slice() : rest.subarray(0, end));
      size += end < 0 ? rest.length : end;
      if (size > MAX_DOCUMENT) throw new ImportError(line, "it is over the limit of 64 MiB");
      if (end < 0) break;
      yield take();
      rest = rest.subarray(end + 1);
    }
  }
  if (size > 0) yield take();
}
