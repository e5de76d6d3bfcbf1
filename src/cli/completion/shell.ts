/** A word that could stand where the cursor is. */
export interface Candidate {
  value: string;
  note?: string;
}

/** One shell's side of completion. Its script calls `muxbus __complete NAME LINE` with the line up to the cursor. */
export interface Shell {
  name: string;
  /** The script's name where the shell loads it on demand. */
  file: string;
  script: string;
  /** The reply's line for a candidate. `kept` is the line up to where the shell will put it, if the script told. */
  format(candidate: Candidate, kept: string): string;
}
