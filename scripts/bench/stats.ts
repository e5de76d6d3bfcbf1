/** The value below which a share of the samples lies. */
export function quantile(samples: number[], share: number): number {
  if (samples.some(Number.isNaN)) throw new Error("a measured command failed");
  const sorted = samples.toSorted((a, b) => a - b);
  return sorted[Math.min(sorted.length - 1, Math.ceil(share * sorted.length) - 1)] ?? NaN;
}

/** The middle sample. */
export function median(samples: number[]): number {
  return quantile(samples, 0.5);
}

/** The mean of the middle half of the samples. It ignores outliers, and is finer than a median of whole numbers. */
export function middleMean(samples: number[]): number {
  const quarter = Math.floor(samples.length / 4);
  const middle = samples.toSorted((a, b) => a - b).slice(quarter, samples.length - quarter);
  return middle.reduce((sum, value) => sum + value, 0) / middle.length;
}

/**
 * Takes `rounds` samples of each measure, one of each in turn and in a rotating order, so that whatever else the machine
 * does falls on all alike. The first `warmUp` rounds are thrown away.
 */
export async function interleave(
  measures: Map<string, () => Promise<number>>,
  rounds: number,
  warmUp: number = 3,
): Promise<Map<string, number[]>> {
  const entries = [...measures];
  const samples = new Map(entries.map(([name]) => [name, [] as number[]]));
  for (let round = -warmUp; round < rounds; round++) {
    for (const [name, measure] of entries) {
      const value = await measure();
      if (round >= 0) samples.get(name)!.push(value);
    }
    entries.push(entries.shift()!);
  }
  return samples;
}
