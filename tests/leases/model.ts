/** What somebody asks for. */
export interface Wish {
  resources: string[];
  slots: number;
  ttl: number;
  /** A bare claim, one tied to a process, or a `with`. */
  kind: "bare" | "tied" | "with";
}

/** One resource in somebody's hands. */
export interface Seat {
  who: number;
  resource: string;
  slots: number;
  slot: number;
  token: number;
  until: number;
}

interface Waiter {
  who: number;
  wish: Wish;
  until: number;
}

/** What leases promise, for claimants who hold nothing while they ask. It shares no code with the real rules. */
export class Model {
  seats: Seat[] = [];
  /** In order of arrival, lapsed entries included: a waiter that comes back keeps its turn. */
  line: Waiter[] = [];

  /** Whether there is room, and nobody who came earlier wants any of it. */
  admits(who: number, wish: Wish, now: number): boolean {
    const position = this.line.findIndex((waiter) => waiter.who === who);
    const earlier = (position < 0 ? this.line : this.line.slice(0, position)).filter(({ until }) => until > now);
    return wish.resources.every((resource) => {
      const seated = this.seats.filter((seat) => seat.resource === resource);
      return [wish, ...seated].every(({ slots }) => seated.length < slots) &&
        !earlier.some((waiter) => waiter.wish.resources.includes(resource));
    });
  }

  /** Takes or keeps a queue entry. */
  wait(who: number, wish: Wish, until: number): void {
    const known = this.line.find((waiter) => waiter.who === who);
    if (known) known.until = until;
    else this.line.push({ who, wish, until });
  }

  /** Gives up a queue entry. */
  leave(who: number): void {
    this.line = this.line.filter((waiter) => waiter.who !== who);
  }

  /** Ends the seats that match. */
  vacate(matches: (seat: Seat) => boolean): void {
    this.seats = this.seats.filter((seat) => !matches(seat));
  }

  /** What one claimant holds. */
  seatsOf(who: number): Seat[] {
    return this.seats.filter((seat) => seat.who === who);
  }
}
