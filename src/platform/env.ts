/** A process environment. It is passed around as a value, so that rules never read the real one. */
export type Env = Readonly<Record<string, string | undefined>>;

/** A variable that is set, and its value. */
export interface Setting {
  name: string;
  value: string;
}

/** The variables in a block of NUL-ended `NAME=value` entries, without those that are not UTF-8. */
export function parseEnvironment(bytes: Uint8Array): Env {
  const decoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
  const entries: [string, string][] = [];
  for (let start = 0, end; (end = bytes.indexOf(0, start)) >= 0; start = end + 1) {
    try {
      const entry = decoder.decode(bytes.subarray(start, end));
      const equals = entry.indexOf("=");
      if (equals > 0) entries.push([entry.slice(0, equals), entry.slice(equals + 1)]);
    } catch {
      // It is not text, so it is none of ours.
    }
  }
  return Object.fromEntries(entries);
}

/** The first of `names` that holds more than white space. */
export function firstSet(env: Env, ...names: string[]): Setting | undefined {
  for (const name of names) {
    const value = env[name]?.trim();
    if (value) return { name, value };
  }
  return undefined;
}

/** Whether a switch's value turns it on. Any value does, except the usual words for "off". */
export function isOn(value: string | undefined): boolean {
  return value !== undefined && !/^(0*|false|no|off)$/i.test(value.trim());
}

/** The value of `MUXBUS_<suffix>`, else of its counterpart in one of the tools that muxbus replaces. */
export function setting(env: Env, suffix: string, legacy?: "BERMUDA" | "HERDLET"): string | undefined {
  return firstSet(env, `MUXBUS_${suffix}`, ...(legacy ? [`${legacy}_${suffix}`] : []))?.value;
}
