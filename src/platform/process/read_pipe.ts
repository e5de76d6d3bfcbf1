const BUFFER_BYTES = 16 * 1024;
const MAX_SPARE = 16;

// Left to itself, Deno allocates 64 KiB for each read of a pipe, and frees those only in a full garbage collection.
const spareBuffers: ArrayBuffer[] = [];

/** A child's output that is being read. */
export interface PipeReading {
  /** Resolves when the pipe has closed, or the reading was cancelled. */
  done: Promise<void>;
  /** Stops reading, for a pipe that the child's own children may keep open. */
  cancel(): Promise<void>;
}

/** Reads a child's stdout or stderr as UTF-8, and gives each piece to `onText`. */
export function readPipe(pipe: ReadableStream<Uint8Array>, onText: (text: string) => void): PipeReading {
  const reader = pipe.getReader({ mode: "byob" });
  return { done: readToEnd(reader, onText), cancel: () => reader.cancel().catch(() => {}) };
}

async function readToEnd(reader: ReadableStreamBYOBReader, onText: (text: string) => void): Promise<void> {
  const decoder = new TextDecoder();
  let buffer = spareBuffers.pop() ?? new ArrayBuffer(BUFFER_BYTES);
  try {
    while (true) {
      // A read takes the buffer away and hands it back in `value`, unless it is cancelled.
      const { value, done } = await reader.read(new Uint8Array(buffer));
      if (!value) return;
      buffer = value.buffer;
      if (done) break;
      onText(decoder.decode(value, { stream: true }));
    }
    if (spareBuffers.length < MAX_SPARE) spareBuffers.push(buffer);
  } finally {
    onText(decoder.decode());
  }
}
