// `wait` and `ack` take ids between commas, and drop the blanks around each. But a hook, a client of the socket or an
// import can register any id, so a list is read with the registered ids in hand.

/** What a list of ids names. */
export interface IdList {
  ids: string[];
  /** The registered ids that stand in the list whole, but whose parts name other agents and are taken for those. */
  hidden: string[];
}

/** Whether a list reads `text` as exactly that one id, whoever is registered. */
export function isOneId(text: string): boolean {
  return split(text)[0] === text;
}

/** Why a list would misread `id` if it had no record, or undefined if no list would. */
export function whyUnlistable(id: string): string | undefined {
  if (isOneId(id)) return undefined;
  return id.includes(",")
    ? `"${id}" has a comma, which wait and ack take for the end of a name`
    : `"${id}" starts or ends with a blank, which wait and ack drop from a name`;
}

/** Reads ids between commas. A registered id with a comma or outer blanks stays whole, unless a part is registered too. */
export function readIdList(text: string, registered: string[]): IdList {
  const whole: string[] = [];
  const hidden: string[] = [];
  let rest = `,${text},`;
  for (const id of registered.filter((each) => !isOneId(each)).sort((a, b) => b.length - a.length)) {
    if (!rest.includes(`,${id},`)) continue;
    if (split(id).some((part) => registered.includes(part))) {
      hidden.push(id);
    } else {
      whole.push(id);
      rest = rest.replace(`,${id},`, ",");
    }
  }
  return { ids: [...new Set([...whole, ...split(rest)])], hidden };
}

/** Orders agents by id, with `w2` before `w10`. */
export function byId(a: { id: string }, b: { id: string }): number {
  const [one, other] = [a, b].map(({ id }) => id.replace(/\d+/g, (digits) => digits.padStart(12, "0")));
  return one! < other! ? -1 : one! > other! ? 1 : 0;
}

function split(text: string): string[] {
  return text.split(",").map((part) => part.trim()).filter(Boolean);
}
