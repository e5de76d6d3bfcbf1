import { type PaneRef, samePane } from "../panes/pane.ts";
import { EVERYBODY, foldName, projectPrefix, readings } from "./parse.ts";
import type { Recipient } from "./recipient.ts";

/** A live recipient, and what it answers to. All names are folded by `foldName`. */
export interface Candidate {
  recipient: Recipient;
  /** The names that it chose. */
  names: string[];
  /** Its pane's label and its directory's last part, which count only if nobody chose the name. */
  nicknames: string[];
  /** It is in the workspace of the thread that is posted to. */
  inWorkspace: boolean;
}

/** Who posts. */
export interface Sender {
  name: string;
  place?: PaneRef;
}

/** Whom the names of one message reach. */
export interface Resolution {
  /** Each once, and never the sender. */
  recipients: Recipient[];
  /** The names that reach nobody. */
  unknown: string[];
  /** The names that reach the sender alone. */
  self: string[];
  /** `@all` was used in a thread that has no workspace to bound it. */
  unbounded: boolean;
}

/** Resolves names against the live candidates. */
export function resolveMentions(
  names: string[],
  candidates: Candidate[],
  sender: Sender,
  bounded: boolean,
): Resolution {
  const resolution: Resolution = { recipients: [], unknown: [], self: [], unbounded: false };
  for (const name of names) {
    const named = inPaneCalled(name, candidates, sender) ?? answering(name, candidates);
    const means = (meant: string): boolean => readings(name).some((each) => each.name === meant && !each.beforeSlash);
    const everybody = named.length === 0 && means(EVERYBODY);
    if (everybody && !bounded) {
      resolution.unbounded = true;
      continue;
    }
    const matches = everybody ? candidates.filter((candidate) => candidate.inWorkspace) : named;
    const others = matches.filter((candidate) => !isSender(candidate, sender)).map(({ recipient }) => recipient);
    for (const recipient of others) {
      if (!resolution.recipients.some((told) => isSameReader(told, recipient))) resolution.recipients.push(recipient);
    }
    if (others.length > 0) continue;
    const own = !everybody && (matches.length > 0 || means(foldName(sender.name)));
    resolution[own ? "self" : "unknown"].push(name);
  }
  return resolution;
}

/** Whether a candidate is the sender, by its pane or by its name. An agent would act on its own words. */
export function isSender({ recipient, names }: Candidate, { name, place }: Sender): boolean {
  return names.includes(foldName(name)) || Boolean(place && recipient.place && samePane(place, recipient.place));
}

// Two records of one pane are one reader.
function isSameReader(a: Recipient, b: Recipient): boolean {
  return a === b || Boolean(a.place && b.place && samePane(a.place, b.place));
}

// Every server has a pane of that id, and the sender means its own server's.
function inPaneCalled(id: string, candidates: Candidate[], { place }: Sender): Candidate[] | undefined {
  const found = place &&
    candidates.find(({ recipient: { agent, place: theirs } }) =>
      agent && theirs?.id === id && samePane(theirs, { ...place, id })
    );
  return found && [found];
}

function answering(name: string, candidates: Candidate[]): Candidate[] {
  const prefix = projectPrefix(name);
  if (prefix) return candidates.filter(({ names }) => names.some((known) => known.startsWith(prefix)));
  for (const { name: reading, beforeSlash } of readings(name)) {
    if (reading === EVERYBODY && !beforeSlash) break;
    // Where agents are named shop/dev and the like, @shop/typo names a missing agent, not everybody in shop.
    if (beforeSlash && candidates.some(({ names }) => names.some((known) => known.startsWith(`${reading}/`)))) break;
    for (const field of ["names", "nicknames"] as const) {
      const matches = candidates.filter((candidate) => candidate[field].includes(reading));
      if (matches.length > 0) return matches;
    }
  }
  return [];
}
