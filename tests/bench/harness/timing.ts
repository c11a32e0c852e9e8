export const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1]!;

/** A browser's clock may tick only every 0.1 ms, so quick calls are timed in groups that last this long. */
const GROUP_MS = 10;
const ROUNDS = 15;
const FEWEST_ROUNDS = 3;
/** The rounds end early once they have taken this many budgets for each contender. */
const OVERRUN = 3;

export async function timeOnce(call: () => unknown, repeats = 1): Promise<number> {
  const start = performance.now();
  for (let i = 0; i < repeats; i++) await call();
  return (performance.now() - start) / repeats;
}

/** Repeats a call for about `sliceMs`, and at least once. Gives its median milliseconds. */
export type Sampler = (sliceMs: number) => Promise<number>;

/** A call that is ready to be timed, with an output to check. */
export interface Contender<Output> {
  output: Output;
  sample: Sampler;
}

export function samplerOf(call: () => unknown): Sampler {
  let repeats = 1;
  return async (sliceMs) => {
    const samples: number[] = [];
    const end = performance.now() + sliceMs;
    do {
      samples.push(await timeOnce(call, repeats));
      repeats = Math.ceil(GROUP_MS / Math.max(samples.at(-1)!, 0.05));
    } while (performance.now() < end);
    return median(samples);
  };
}

/**
 * The median milliseconds of each call. A shared machine's speed drifts from second to second, so after a warm-up the
 * calls take turns in short slices, and the drift reaches them all alike.
 */
export async function timeInTurns(samplers: Sampler[], budgetMs: number): Promise<number[]> {
  for (const sample of samplers) await sample(budgetMs / 2);
  const slices = samplers.map((): number[] => []);
  const end = performance.now() + OVERRUN * budgetMs * samplers.length;
  for (let round = 0; round < FEWEST_ROUNDS || (round < ROUNDS && performance.now() < end); round++) {
    for (const [index, sample] of samplers.entries()) slices[index]!.push(await sample(budgetMs / ROUNDS));
  }
  return slices.map(median);
}
