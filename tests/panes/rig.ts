import type { Multiplexer } from "../../src/panes/multiplexer.ts";
import { multiplexerFor } from "../../src/panes/connect.ts";
import { currentPane } from "../../src/panes/current_pane.ts";
import type { PaneRef } from "../../src/panes/pane.ts";
import type { SenderOptions } from "../../src/panes/typing/only_sender.ts";
import { type TypeOptions, type TypeResult, typeText } from "../../src/panes/typing/typing.ts";
import { e2e, type Sandbox, type Tmux } from "../support/e2e.ts";
import type { Scene } from "./fake_agent.ts";
import { FakeAgent } from "./fake_agent_driver.ts";

/** A private tmux server, and the pane library pointed at it. */
export interface Rig {
  bus: Sandbox;
  tmux: Tmux;
  /** It names no locale, the hardest case for tmux's output. */
  env: Record<string, string>;
  mux: Multiplexer;
  sender: SenderOptions;
  /** A pane of the server as it first ran. */
  ref(id: string): PaneRef;
  agent(scene?: Scene): Promise<FakeAgent>;
  send(pane: string, text: string, options?: Partial<TypeOptions>): Promise<TypeResult>;
}

/** Registers a test that has a rig of its own. */
export function onTmux(name: string, body: (rig: Rig) => Promise<void>): void {
  e2e(name, async (bus) => {
    const tmux = await bus.tmux();
    const { LANG: _, ...env } = bus.env;
    const first = currentPane(await tmux.envOf(tmux.pane))!;
    const ref = (id: string) => ({ ...first, id });
    const sender = { env, lockDirectory: `${bus.state}/panes` };
    await body({
      bus,
      tmux,
      env,
      mux: multiplexerFor(first, env),
      sender,
      ref,
      agent: (scene) => FakeAgent.start(bus, tmux, scene),
      send: (pane, text, options) => typeText(ref(pane), text, { ...sender, ...options }),
    });
  });
}
