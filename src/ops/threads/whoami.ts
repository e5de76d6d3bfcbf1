import type { Identity } from "../../agents/identity/identity.ts";
import type { Context } from "../context.ts";
import { type AuthorInput, authorOf } from "./author.ts";
import { identityJson, type Json } from "./json.ts";

/** The caller's identity, and where its name and its pid came from. */
export interface WhoAmI {
  identity: Identity;
  nameSource: string;
  pidSource: string;
}

/** Who the caller writes and claims as, and why. */
export async function whoAmI(context: Context, input: AuthorInput = {}): Promise<WhoAmI> {
  const { holder, nameSource, pidSource } = await authorOf(context, input);
  return { identity: holder, nameSource, pidSource };
}

/** The caller as `--json` shows it. */
export function whoAmIJson({ identity, nameSource, pidSource }: WhoAmI): Json {
  return { ...identityJson(identity), NameSource: nameSource, PIDSource: pidSource };
}
