import assert from "node:assert/strict";
import { namedProgram } from "../../scripts/lib/named_program.ts";
import { e2e, Sandbox } from "../support/e2e.ts";
import { RealHerdr } from "./real.ts";
import type { HerdrServer } from "./server.ts";
import { StandIn } from "./stand_in.ts";
import { installProgram } from "./wire.ts";

export type { HerdrServer, Pane } from "./server.ts";

/** The real herdr that the tests run on, in place of the stand-in. */
export const HERDR_BIN = namedProgram("HERDR_BIN");

type Body<T> = (herdr: T, bus: Sandbox) => Promise<void>;

/** Registers a test that has a herdr of its own: the one that HERDR_BIN names, else the stand-in. */
export function onHerdr(name: string, body: Body<HerdrServer>): void {
  e2e(name, async (bus) => await withHerdr(await newHerdr(bus), body));
}

/** Runs a second server beside `first`, as another herdr session. The program in the first's sandbox reaches both. */
export async function withSecondHerdr(first: HerdrServer, body: (second: HerdrServer) => Promise<void>): Promise<void> {
  const home = await Sandbox.create();
  try {
    await withHerdr(await newHerdr(home), async (second) => {
      const route = (socket: string, args: string[]) =>
        (socket === second.socket ? second : first).command(socket, args);
      const uninstall = await installProgram(first.bus, route);
      await body(second).finally(uninstall);
    });
  } finally {
    await home.dispose();
  }
}

async function newHerdr(bus: Sandbox): Promise<HerdrServer> {
  const tmux = await bus.tmux();
  return HERDR_BIN ? new RealHerdr(bus, tmux, HERDR_BIN) : new StandIn(bus, tmux);
}

/** Registers a test that a real herdr cannot run, for the reason given. */
export function onStandIn(name: string, why: string, body: Body<StandIn>): void {
  e2e(name, async (bus) => await withHerdr(new StandIn(bus, await bus.tmux()), body), { skip: HERDR_BIN && why });
}

/** Runs a server for as long as `body` does, and fails if any call broke herdr's rules. */
export async function withHerdr<T extends HerdrServer>(herdr: T, body: Body<T>): Promise<void> {
  await herdr.open();
  const uninstall = await installProgram(herdr.bus, (socket, args) => herdr.command(socket, args));
  try {
    await body(herdr, herdr.bus);
  } finally {
    herdr.fault = "lost";
    herdr.release();
    await uninstall();
    await herdr.stop();
    assert.deepEqual(herdr.violations, []);
  }
}
