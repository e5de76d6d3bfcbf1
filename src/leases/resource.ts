import { BusError } from "../platform/errors.ts";
import { MAX_NAME, withinLimit } from "../platform/limits.ts";

/** The name under which a resource is claimed. */
export function parseResource(text: string): string {
  const name = text.trim();
  if (!name) throw new BusError("no_resource", "the resource's name is empty", { hint: "name one, like browser" });
  return withinLimit("the resource's name", name, MAX_NAME);
}

/** Whether a hold on one resource excludes a hold on the other. */
export function overlaps(a: string, b: string): boolean {
  return a === b;
}
