/** What each resource covers, written out by hand. Two resources conflict if they have an item in common. */
export const COVERS: Record<string, string[]> = {
  "a": ["a"],
  "A": ["a"],
  "b": ["b"],
  "c": ["c"],
  "pool": ["pool"],
  "path:/nowhere/src/**": ["src/x.ts", "src/y.md"],
  "path:/nowhere/src/x.ts": ["src/x.ts"],
  "path:/nowhere/**/*.md": ["src/y.md", "z.md"],
  "path:/nowhere/z.md": ["z.md"],
};

/** How many may hold a resource. */
export const slotsOf = (resource: string) => resource === "pool" ? 2 : 1;

/** A program that does one thing at a time: while it waits, it gives nothing back. */
export interface Program {
  has: { name: string; resource: string }[];
  wants?: { name: string; resources: string[] };
}

/** Whether some order lets all the programs run to their ends. It tries every order, and shares no code with the rules. */
export function allCanFinish(programs: Program[]): boolean {
  return programs.length === 0 ||
    programs.some((next) => canGoOn(next, programs) && allCanFinish(programs.filter((other) => other !== next)));
}

function canGoOn(program: Program, programs: Program[]): boolean {
  const { name, resources = [] } = program.wants ?? {};
  const own = program.has.filter((seat) => seat.name === name);
  const others = programs.flatMap(({ has }) => has).filter((seat) => !own.includes(seat));
  return resources.every((resource) => {
    if (own.some((seat) => seat.resource.toLowerCase() === resource.toLowerCase())) return true;
    const inTheWay = others.filter((seat) => COVERS[seat.resource]!.some((item) => COVERS[resource]!.includes(item)));
    return inTheWay.length < slotsOf(resource);
  });
}
