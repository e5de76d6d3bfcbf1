/** How much work one line may cost. A command costs 10, and a word or a look at the disk costs 1. */
const WORK = 5_000;

/** The work that is left for one line. */
export class Budget {
  #left = WORK;
  #serial = 0;

  /** Throws once the line has cost too much, which makes the whole line unknown. */
  spend(work: number): void {
    if ((this.#left -= work) < 0) throw new RangeError("the line is too much work to follow");
  }

  /** A number that no earlier call gave. */
  serial(): number {
    return ++this.#serial;
  }
}
