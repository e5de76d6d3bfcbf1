import { readPolicy } from "../agents/registry/policy.ts";
import { openRegistry } from "../agents/registry/registry.ts";
import { socketAddress } from "../client/address.ts";
import type { Context } from "../ops/context.ts";
import { describeError } from "../platform/errors.ts";
import { thisProcess } from "../platform/process/caller.ts";
import type { Env } from "../platform/env.ts";
import { isTerminal, write } from "../platform/stdio.ts";
import { type Paint, painter } from "../platform/style.ts";
import { oneLine } from "../platform/text.ts";
import { openStore, type Store } from "../store/store.ts";

/** Thrown to end a command quietly once nobody reads its output. */
export class OutputClosed extends Error {}

/** What a command has to work with. */
export class Cli {
  readonly env: Env;
  /** The name that the binary was called by. */
  readonly program: string;
  /** The value of `--socket`. */
  socketFlag: string | undefined;
  #store: Store | undefined;
  #paint: Paint | undefined;
  #context: Context | undefined;

  constructor(program: string, env: Env) {
    this.program = program;
    this.env = env;
  }

  /** The bus's store, which opens on first use. */
  get store(): Store {
    return this.#store ??= openStore(this.env);
  }

  /** What this command's operations work with. */
  get context(): Context {
    return this.#context ??= {
      ...openRegistry(this.store, this.env),
      caller: thisProcess(this.env),
      socket: socketAddress(this.env, this.socketFlag),
      warn: (text) => this.notice(text),
    };
  }

  /** Names each bad setting whose default this command's operations used in its place. */
  warnOfBadSettings(): void {
    if (this.#context) readPolicy(this.env, (fault) => this.notice(describeError(fault)));
  }

  /** Styles text for standard output. */
  get paint(): Paint {
    return this.#paint ??= painter(this.env, isTerminal("stdout"));
  }

  /** Prints lines on standard output. Users' text in them must have been made printable. */
  print(text: string): void {
    if (!write("stdout", `${text}\n`)) throw new OutputClosed();
  }

  /** Prints a value as JSON, indented or on one line. */
  json(value: unknown, indent: number = 2): void {
    // JSON escapes the C0 controls but not these, which some terminals obey.
    const escape = (char: string): string => `\\u00${char.charCodeAt(0).toString(16)}`;
    this.print(JSON.stringify(value, null, indent).replace(/[\x7f-\x9f]/g, escape));
  }

  /** Prints a result as the socket would carry it. */
  envelope(result: unknown): void {
    this.json({ id: "1", result });
  }

  /** Prints one line on standard error. */
  notice(text: string): void {
    try {
      write("stderr", `${this.program}: ${oneLine(text)}\n`);
    } catch {
      // A terminal that has hung up must not keep a lease from being released.
    }
  }
}
