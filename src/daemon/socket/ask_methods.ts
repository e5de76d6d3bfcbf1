import * as v from "valibot";
import { answer as answerAsk } from "../../ops/asks/answer.ts";
import { ask as openAsk } from "../../ops/asks/ask.ts";
import { askJson, listAsks } from "../../ops/asks/list.ts";
import { messageJson } from "../../ops/threads/json.ts";
import { type Method, operationMethod } from "./method.ts";
import { duration, durationIn, integer, TEXT, WORD } from "./params.ts";

/** Asks a person. The result is the question or, after a wait, its answer. */
export const ask: Method = operationMethod(
  { text: TEXT, ...duration("wait"), thread: v.optional(WORD) },
  async (context, params, client) => {
    const { question, answer } = await openAsk(context, {
      ...params,
      wait: durationIn(params, "wait"),
      // If the client has just left, the answer must still come as a mention.
      onAnswer: () => client.requirePresent(),
    });
    return { type: answer ? "answered" : "asked", ...messageJson(answer ?? question) };
  },
);

/** Lists the open asks. */
export const list: Method = operationMethod({}, async (context) => ({
  type: "asks",
  asks: (await listAsks(context)).map(askJson),
}));

/** Answers an open ask. */
export const answer: Method = operationMethod({ seq: integer(0), text: TEXT }, async (context, params) => ({
  type: "answered",
  ...messageJson((await answerAsk(context, params)).answer),
}));
