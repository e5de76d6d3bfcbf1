import { linux } from "./linux.ts";
import { macos } from "./macos.ts";
import { macKernel } from "./macos_kernel.ts";
import type { System } from "./system.ts";

let current: System | undefined;

/** The system that this process runs on. */
export function system(): System {
  return current ??= Deno.build.os === "darwin" ? macos(macKernel()) : linux;
}

/** Puts another system in its place, so that tests can run the code for macOS on Linux. */
export function useSystem(other: System): void {
  current = other;
}
