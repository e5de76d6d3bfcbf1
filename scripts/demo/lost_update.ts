import { join } from "node:path";
import { ScriptedAgent } from "./agent.ts";
import { say, type Stage } from "./stage.ts";

/** Two agents change one file in one checkout, and neither claims it. */
export async function lostUpdate(stage: Stage): Promise<void> {
  const cwd = join(stage.root, "shop");
  await Deno.mkdir(cwd);
  const sh = (line: string): Promise<string> => stage.run(["sh", "-c", line], {}, { cwd });
  const show = async (line: string): Promise<void> =>
    console.log(`%c$ ${line}%c\n%s`, "color: cyan", "", await sh(line));
  await sh(`echo 'price: float' > schema.yml && git init -q && git add . &&
    git -c user.name=demo -c user.email=demo@invalid commit -qm start`);
  const api = new ScriptedAgent(stage, { id: "api", kind: "claude", cwd });
  const web = new ScriptedAgent(stage, { id: "web", kind: "codex", cwd });
  for (const agent of [api, web]) await agent.begin();

  say("Two agents share a checkout. Scripts play Claude Code (api) and Codex (web), and call the real hook.");
  await web.shell("cat schema.yml");
  await api.edit("schema.yml", "float", "decimal");
  await web.shell("printf 'price: float\\nname: text\\n' > schema.yml");

  say("That would have undone api's fix. So would this.");
  await web.shell("git reset --hard");
  await show("muxbus who schema.yml");

  say("web reads the file again and may then replace it. Both changes survive.");
  await web.shell("cat schema.yml");
  await web.shell("printf 'price: decimal\\nname: text\\n' > schema.yml");
  await show("cat schema.yml");
  for (const id of ["api", "web"]) await sh(`muxbus remove --id ${id}`);
}
