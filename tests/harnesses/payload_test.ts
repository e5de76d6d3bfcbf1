import assert from "node:assert/strict";
import * as fc from "fast-check";
import { findHarness } from "../../src/harnesses/harnesses.ts";
import { KINDS, recording } from "../hook/rig.ts";

const SEEDED = { seed: 5, numRuns: 500 };
const FIELDS = ["session_id", "cwd", "prompt", "message", "tool_input", "tool_response", "input", "output", "event"];

for (const kind of KINDS) {
  Deno.test(`no JSON in any field of an event of ${kind} throws, or gives a session that is not text`, async () => {
    const known = fc.constantFrom(...recording(kind).map(([, payload]) => payload));
    const key = fc.constantFrom(...FIELDS, "args", "parts", "properties", "sessionID", "file_path", "command", "type");
    const junk = fc.dictionary(key, fc.oneof(fc.jsonValue(), fc.dictionary(key, fc.jsonValue())));
    await fc.assert(
      fc.property(known, junk, (payload, fields) => {
        const event = findHarness(kind)!.parse({ ...payload, ...fields });
        for (const text of [event?.session, event?.cwd]) assert.ok(text === undefined || typeof text === "string");
        if (event?.agentEvent.type === "tool") {
          assert.ok(event.agentEvent.call.files.every(({ path }) => typeof path === "string"));
        }
      }),
      SEEDED,
    );
  });
}
