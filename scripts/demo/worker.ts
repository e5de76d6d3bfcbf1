// Stands in for a coding agent: it reads a prompt, reports that it works, does the work and reports that it is done.

async function muxbus(...args: string[]): Promise<void> {
  const quiet = args[0] === "report";
  const { success } = await new Deno.Command("muxbus", { args, stdin: "null", stdout: quiet ? "null" : "inherit" })
    .spawn().status;
  if (!success) Deno.exit(1);
}

async function work(task: string): Promise<void> {
  await muxbus("report", "--state", "working", "--message", task);
  if (task.startsWith("[thread ")) {
    await muxbus("thread", "post", "retested checkout against the new signup form");
  } else if (task.startsWith("tell ")) {
    await muxbus("thread", "event", task.slice("tell ".length));
  } else {
    const script = 'echo "driving the browser: $0"; sleep 1; echo "passed: $0"';
    await muxbus(
      "thread",
      "with",
      "browser",
      "--ttl",
      "1m",
      "--wait",
      "1m",
      "--why",
      task,
      "--",
      "sh",
      "-c",
      script,
      task,
    );
  }
  await muxbus("report", "--state", "done");
}

await muxbus("report", "--state", "idle");
let pending = "";
for await (const chunk of Deno.stdin.readable.pipeThrough(new TextDecoderStream())) {
  const lines = (pending + chunk).split("\n");
  pending = lines.pop() ?? "";
  for (const line of lines) await work(line);
}
