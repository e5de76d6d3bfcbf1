/** Returns a function that gives the whole lines which a file has gained since the last call. */
export function follow(path: string): () => string[] {
  const file = Deno.openSync(path, { read: true, write: true, create: true });
  const [buffer, decoder] = [new Uint8Array(1 << 16), new TextDecoder()];
  let text = "";
  return () => {
    for (let size; (size = file.readSync(buffer));) text += decoder.decode(buffer.subarray(0, size), { stream: true });
    const lines = text.split("\n");
    text = lines.pop()!;
    return lines;
  };
}
