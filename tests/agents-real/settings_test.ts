import assert from "node:assert/strict";
import { join } from "node:path";
import { doctor } from "../e2e/doctor_rig.ts";
import { eachAgent } from "./rig.ts";

const SPELLINGS: Record<string, (text: string) => string> = {
  plain: (text) => text,
  comment: (text) => text.replace("{", "{ // mine\n"),
  comma: (text) => text.replace(/\s*\}\s*$/, ",\n}\n"),
  bom: (text) => `\uFEFF${text}`,
};

eachAgent("doctor fails on just those spellings of its settings with which no hook runs", async (agent, bus) => {
  const { settingsFile, oneTurn, review } = agent.driver;
  const args = [...oneTurn, ...review ? [review.flag] : [], "hello"];
  const path = join(agent.configDir, settingsFile!);
  await bus.ok(["setup", agent.name]);
  const wired = Deno.readTextFileSync(path);
  const [reports, passes]: Record<string, boolean>[] = [{}, {}];
  for (const [name, spell] of Object.entries(SPELLINGS)) {
    Deno.writeTextFileSync(path, spell(wired));
    passes[name] = !(await doctor(bus)).all.some(({ check, status }) => check === agent.name && status === "fail");
    await bus.start([agent.name, ...args], { env: { ...agent.variables(), MUXBUS_ID: name }, stdin: "" }).closed;
    reports[name] = (await bus.run(["get", "--id", name])).code === 0;
  }
  assert.ok(reports.plain);
  assert.deepEqual(passes, reports);
}, { skip: { pi: "its extension runs whatever its settings hold" } });
