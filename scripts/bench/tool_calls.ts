// Tool calls in the form in which Claude Code describes them to a hook. The event after a read or an edit holds the
// whole file.

const TEST_OUTPUT = "ok - the cart adds up the prices of its items, with tax (3ms)\n".repeat(20);

/** One use of a tool. */
export interface ToolCall {
  name: string;
  input: Record<string, unknown>;
  /** Does what the tool does to the disk, and returns its response. */
  perform(): object;
}

/** Reads a file with the file tool. */
export function read(filePath: string): ToolCall {
  return {
    name: "Read",
    input: { file_path: filePath },
    perform: () => ({ type: "text", file: { filePath, content: Deno.readTextFileSync(filePath), startLine: 1 } }),
  };
}

/** Changes a file's first line with the edit tool. */
export function edit(filePath: string): ToolCall {
  const originalFile = Deno.readTextFileSync(filePath);
  const [oldString = "", newString] = [originalFile.split("\n", 1)[0], `// ${crypto.randomUUID()}`];
  return {
    name: "Edit",
    input: { file_path: filePath, old_string: oldString, new_string: newString, replace_all: false },
    perform(): object {
      Deno.writeTextFileSync(filePath, originalFile.replace(oldString, newString));
      const structuredPatch = [{ oldStart: 1, newStart: 1, lines: [`-${oldString}`, `+${newString}`] }];
      return { filePath, oldString, newString, originalFile, structuredPatch, userModified: false };
    },
  };
}

/** A shell command that changes nothing. It is not run. */
export function shell(command: string): ToolCall {
  return {
    name: "Bash",
    input: { command, description: "Run the tests" },
    perform: () => ({ stdout: TEST_OUTPUT, stderr: "", interrupted: false, isImage: false }),
  };
}

/** The three usual calls, each of which leaves a trace of its file in muxbus's record. */
export const USUAL_CALLS: readonly ((path: string) => ToolCall)[] = [
  read,
  edit,
  (path) => shell(`head -n 5 ${path} && npm test 2>&1 | tail -n 20`),
];
