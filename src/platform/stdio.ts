import { tooLarge } from "./limits.ts";
import { withPlainSuspension } from "./process/suspend.ts";

/** Standard output or standard error. */
export type Stream = "stdout" | "stderr";

// A pipe holds more than this, so less cannot block for want of a reader.
const SURE_TO_FIT_BYTES = 16 * 1024;

let bytesSoFar = 0;

/** Writes all of `text`. Returns false when nobody reads the stream any more, as after `| head`. */
export function write(stream: Stream, text: string): boolean {
  const bytes = new TextEncoder().encode(text);
  bytesSoFar += bytes.length;
  // In `muxbus … | less`, Ctrl-Z must stop this process while it waits for the pager.
  const mayBlock = bytesSoFar > SURE_TO_FIT_BYTES && !isTerminal(stream);
  return mayBlock ? withPlainSuspension(() => writeAll(stream, bytes)) : writeAll(stream, bytes);
}

function writeAll(stream: Stream, bytes: Uint8Array): boolean {
  for (let written = 0; written < bytes.length;) {
    try {
      written += Deno[stream].writeSync(bytes.subarray(written));
    } catch (error) {
      if (error instanceof Deno.errors.BrokenPipe) return false;
      if (!(error instanceof Deno.errors.WouldBlock)) throw error;
      // Another program left the descriptor non-blocking, so give its reader a moment.
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2);
    }
  }
  return true;
}

/** Whether the stream is a terminal. */
export function isTerminal(stream: Stream | "stdin"): boolean {
  return Deno[stream].isTerminal();
}

/** All of standard input as text without a BOM. Input over `limit` bytes is refused under the name `what`. */
export async function readStdin(what: string, limit: number): Promise<string> {
  const decoder = new TextDecoder();
  const buffer = new Uint8Array(64 * 1024);
  let text = "";
  let size = 0;
  for (let read; (read = await Deno.stdin.read(buffer)) !== null;) {
    size += read;
    if (size > limit) throw tooLarge(what, limit);
    text += decoder.decode(buffer.subarray(0, read), { stream: true });
  }
  return text + decoder.decode();
}
