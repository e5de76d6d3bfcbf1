import { enclosingWrappers } from "../../leases/lease.ts";
import { release, type Released } from "../../leases/release.ts";
import { parseResources } from "../../leases/resource.ts";
import type { Context } from "../context.ts";
import { type AuthorInput, authorOf } from "../threads/author.ts";

/** What to give back. */
export interface ReleaseInput extends AuthorInput {
  resources: string[];
}

/** Gives back the caller's leases, all or none. Throws `not_held` or `inside_with`. */
export async function releaseLeases(context: Context, input: ReleaseInput): Promise<Released[]> {
  const { store, env, caller } = context;
  const holder = await (await authorOf(context, input)).claimant();
  const resources = parseResources(input.resources, caller);
  return await release(store, { holder, resources, inside: enclosingWrappers(caller.env) }, env);
}
