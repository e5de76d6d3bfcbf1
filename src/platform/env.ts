/** A process environment. It is passed around as a value, so that rules never read the real one. */
export type Env = Readonly<Record<string, string | undefined>>;

/** A variable that is set, and its value. */
export interface Setting {
  name: string;
  value: string;
}

/** The first of `names` that holds more than white space. */
export function firstSet(env: Env, ...names: string[]): Setting | undefined {
  for (const name of names) {
    const value = env[name]?.trim();
    if (value) return { name, value };
  }
  return undefined;
}

/** The value of `MUXBUS_<suffix>`, else of its counterpart in one of the tools that muxbus replaces. */
export function setting(env: Env, suffix: string, legacy?: "BERMUDA" | "HERDLET"): string | undefined {
  return firstSet(env, `MUXBUS_${suffix}`, ...(legacy ? [`${legacy}_${suffix}`] : []))?.value;
}
