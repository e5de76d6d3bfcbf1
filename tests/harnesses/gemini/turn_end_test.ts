import assert from "node:assert/strict";
import { turnEndOf } from "../../../src/harnesses/gemini/turn_end.ts";
import { withFiles } from "../../support/files.ts";

function endOf(said: string, ...messages: object[]) {
  const log = messages.map((message) => `${JSON.stringify({ id: "1", timestamp: "t", ...message })}\n{"$set":{}}\n`);
  return withFiles({ log: log.join("") }, (dir) => turnEndOf({ prompt_response: said, transcript_path: `${dir}/log` }));
}

Deno.test("the answer is the last reply, without the stream's repeats and with what the transcript drops", async () => {
  const cases = [
    ["I look. \nwords rd s ", "words", "words"],
    ["I <!--a-->look. \nx <!--b-->\n👩\u200d💻 yz y z ", "x \n👩💻 yz", "x <!--b-->\n👩\u200d💻 yz"],
    ["<!--a-->\nx\n<!--b--> ", "x", "<!--a-->\nx\n<!--b-->"],
    ["other \u200b words", "x y", "x y"],
  ];
  for (const [said, content, answer] of cases) {
    assert.deepEqual(await endOf(said!, { type: "user" }, { type: "gemini", content }), { message: "", answer });
  }
});

Deno.test("a turn whose last message is no reply has failed, whatever was said before", async () => {
  const call = { type: "gemini", content: "I look.", toolCalls: [{}] };
  for (const messages of [[call], [call, { type: "user", content: "x".repeat(300_000) }]]) {
    assert.equal((await endOf("I look. ", ...messages)).failure?.kind, "error");
  }
});

Deno.test("with no transcript, the hook's own text is the answer", () => {
  assert.equal(turnEndOf({ prompt_response: "Done. ", transcript_path: "/" }).answer, "Done.");
  assert.equal(turnEndOf({ prompt_response: "[no response text]" }).failure?.kind, "error");
});
