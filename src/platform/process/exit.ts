/**
 * Ends the process with the code that `work` gives. The entry point cannot await it: in a bundle, the files that load
 * on demand import the entry, and would wait for it in turn.
 */
export function exitWith(work: Promise<number>): void {
  // Left alone, Deno would end with success.
  addEventListener("beforeunload", () => {
    throw new Error("the command waits for something that can never happen");
  });
  void work.then((code) => Deno.exit(code));
}
