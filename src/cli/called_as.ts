import { lastPathPart } from "../platform/text.ts";

/** The file name by which this process was started. Unlike `Deno.execPath()`, it is a link's own name. */
export async function calledAs(): Promise<string> {
  try {
    const bytes = Deno.readFileSync("/proc/self/cmdline");
    return lastPathPart(new TextDecoder().decode(bytes.subarray(0, bytes.indexOf(0))));
  } catch {
    // This costs milliseconds, so it is only for systems without /proc.
    return lastPathPart((await import("node:process")).default.argv0);
  }
}
