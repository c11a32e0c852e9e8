/** A probability as "57.7%". Rounding never claims certainty or impossibility. */
export function percent(fraction: number): string {
  if (fraction > 0.999) return ">99.9%";
  if (fraction < 0.001) return "<0.1%";
  return `${(100 * fraction).toFixed(1)}%`;
}

/** A number to three significant digits, without trailing zeros. */
export const rounded = (value: number) => String(Number(value.toPrecision(3)));

/** A size in pixel units, as 8-bit levels: "4/255". */
export const levels = (size: number) => `${rounded(size * 255)}/255`;

export const messageOf = (error: unknown) => (error instanceof Error ? error.message : String(error));
