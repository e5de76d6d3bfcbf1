// muxbus with its code for macOS, on Linux. STAND_IN_SANDBOX=1 puts it under a Seatbelt policy.
import { run } from "../../main.ts";
import { exitWith } from "../../src/platform/process/exit.ts";
import { useSystem } from "../../src/platform/system/current.ts";
import { macos } from "../../src/platform/system/macos.ts";
import { standInKernel } from "./kernel.ts";

useSystem(macos(standInKernel({ sandboxed: Deno.env.has("STAND_IN_SANDBOX") })));
exitWith(run(Deno.args));
