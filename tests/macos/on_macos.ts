import { system, useSystem } from "../../src/platform/system/current.ts";
import { macos } from "../../src/platform/system/macos.ts";
import type { MacKernel } from "../../src/platform/system/macos_kernel.ts";
import { standInKernel } from "./kernel.ts";

/** Runs `body` with the code for macOS in this process. */
export async function onMacos(body: () => unknown, kernel: MacKernel = standInKernel()): Promise<void> {
  const before = system();
  useSystem(macos(kernel));
  try {
    await body();
  } finally {
    useSystem(before);
  }
}
