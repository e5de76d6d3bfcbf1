/** The value below which a share of the samples lies. With no samples it is NaN. */
export function quantile(samples: number[], share: number): number {
  const sorted = samples.toSorted((a, b) => a - b);
  return sorted[Math.min(sorted.length - 1, Math.ceil(share * sorted.length) - 1)] ?? NaN;
}

/** The middle sample, or NaN. */
export function median(samples: number[] = []): number {
  return quantile(samples, 0.5);
}

/** The mean of the samples, or NaN. */
export function mean(samples: number[] = []): number {
  return samples.reduce((sum, value) => sum + value, 0) / samples.length;
}

/** The peak of the last third of a series, as a multiple of the peak of the middle third. The first is warm-up. */
export function growth(series: number[]): number {
  const third = Math.max(1, Math.floor(series.length / 3));
  return Math.max(...series.slice(-third)) / Math.max(...series.slice(-2 * third, -third));
}

/** Named ways to take one sample. */
export type Measures = Map<string, () => Promise<number>>;

/**
 * Takes `rounds` samples of each measure, one of each in turn and in a rotating order, so that whatever else the machine
 * does falls on all alike. The first `warmUp` rounds are thrown away.
 */
export async function interleave(measures: Measures, rounds: number, warmUp: number): Promise<Map<string, number[]>> {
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
