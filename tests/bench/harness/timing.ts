export const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1]!;

/** A browser's clock may tick only every 0.1 ms, so quick calls are timed in groups that last this long. */
const SAMPLE_MS = 10;

export async function timeOnce(call: () => unknown, repeats = 1): Promise<number> {
  const start = performance.now();
  for (let i = 0; i < repeats; i++) await call();
  return (performance.now() - start) / repeats;
}

/**
 * The median milliseconds of a call. It warms up for half the budget, then samples for the whole of it, at least five
 * times; three times if a call takes over half the budget, and once if it takes four budgets. The first call, which
 * grows the memory, never counts.
 */
export async function medianMs(call: () => unknown, budgetMs: number): Promise<number> {
  const warm = performance.now() + budgetMs / 2;
  let estimate = await timeOnce(call);
  while (performance.now() < warm) estimate = await timeOnce(call);
  if (estimate > 4 * budgetMs) return timeOnce(call);

  const repeats = Math.ceil(SAMPLE_MS / Math.max(estimate, 0.05));
  const fewest = estimate > budgetMs / 2 ? 3 : 5;
  const samples: number[] = [];
  const end = performance.now() + budgetMs;
  while (samples.length < fewest || performance.now() < end) samples.push(await timeOnce(call, repeats));
  return median(samples);
}
