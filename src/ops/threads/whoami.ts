import type { Identity } from "../../agents/identity/identity.ts";
import { requireHolder, resolveCaller } from "../../agents/identity/resolve.ts";
import type { Context } from "../context.ts";
import { identityJson, type Json } from "./json.ts";

/** The caller's identity, and where its name and its pid came from. */
export interface WhoAmI {
  identity: Identity;
  nameSource: string;
  pidSource: string;
}

/** Who the caller writes and claims as, and why. */
export async function whoAmI(context: Context, { as }: { as?: string } = {}): Promise<WhoAmI> {
  const resolved = await resolveCaller(context, context.caller, { as });
  return { identity: requireHolder(resolved), nameSource: resolved.nameSource, pidSource: resolved.pidSource };
}

/** The caller as `--json` shows it. */
export function whoAmIJson({ identity, nameSource, pidSource }: WhoAmI): Json {
  return { ...identityJson(identity), NameSource: nameSource, PIDSource: pidSource };
}
