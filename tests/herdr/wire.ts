import { join } from "node:path";
import { type Sandbox, writeExecutable } from "../support/e2e.ts";

/** What a call of the `herdr` program ends with: stdout if the status is 0, else stderr. */
export type Exit = [status: number, output: string];

/** Installs a `herdr` that hands its words to this process, which is quicker than starting a runtime for each call. */
export async function installProgram(
  bus: Sandbox,
  command: (socket: string, args: string[]) => Promise<Exit>,
): Promise<() => Promise<void>> {
  const listener = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  await writeExecutable(
    join(bus.bin, "herdr"),
    `#!/bin/bash
exec 3<>/dev/tcp/127.0.0.1/${listener.addr.port} || exit 1
printf '%s\\0' "$#" "$HERDR_SOCKET_PATH" "$@" >&3
read -r status <&3 || exit 1
[ "$status" = 0 ] && exec cat <&3
cat <&3 >&2
exit "$status"
`,
  );
  return serveUntilClosed(listener, async (text) => {
    const [count, path, ...args] = text.split("\0").slice(0, -1);
    return path !== undefined && args.length === Number(count) && (await command(path, args)).join("\n");
  });
}

/** Answers one line on each connection to a Unix socket. Returns what closes it. */
export function serveSocket(path: string, request: (line: string) => Promise<string>): () => Promise<void> {
  const listener = Deno.listen({ transport: "unix", path });
  return serveUntilClosed(listener, async (text) => text.endsWith("\n") && `${await request(text)}\n`);
}

function serveUntilClosed(listener: Deno.Listener, answer: Parameters<typeof serve>[1]): () => Promise<void> {
  const serving = serve(listener, answer);
  return () => {
    listener.close();
    return serving;
  };
}

// `answer` gives false while the request is incomplete.
async function serve(listener: Deno.Listener, answer: (text: string) => Promise<string | false>): Promise<void> {
  const calls: Promise<unknown>[] = [];
  const take = async (connection: Deno.Conn) => {
    const [decoder, buffer] = [new TextDecoder(), new Uint8Array(1 << 17)];
    let text = "";
    for (let count; (count = await connection.read(buffer)) !== null;) {
      const reply = await answer(text += decoder.decode(buffer.subarray(0, count), { stream: true }));
      if (reply === false) continue;
      const bytes = new TextEncoder().encode(reply);
      for (let sent = 0; sent < bytes.length;) sent += await connection.write(bytes.subarray(sent));
      return;
    }
  };
  // A caller that has given up is no longer there to be answered.
  for await (const connection of listener) {
    calls.push(take(connection).catch(() => {}).finally(() => connection.close()));
  }
  await Promise.all(calls);
}
