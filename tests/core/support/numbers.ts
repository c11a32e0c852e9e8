export const product = (dims: readonly number[]) => dims.reduce((count, extent) => count * extent, 1);

export const norm = (values: ArrayLike<number>) =>
  Math.sqrt(Array.from(values).reduce((sum, value) => sum + value * value, 0));

/** ‖actual − expected‖ / (‖expected‖ + floor), and infinite if the lengths differ. */
export function relativeError(actual: ArrayLike<number>, expected: ArrayLike<number>, floor = 0): number {
  if (actual.length !== expected.length) return Number.POSITIVE_INFINITY;
  return norm(Array.from(actual, (value, index) => value - expected[index]!)) / (norm(expected) + floor);
}
