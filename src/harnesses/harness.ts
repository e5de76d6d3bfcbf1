/** What muxbus knows of one coding agent's program. */
export interface Harness {
  /** Its name in records and flags, which is also that of its command. */
  kind: string;
  /** The command that takes a session up again. */
  resume(session: string): string[];
}
