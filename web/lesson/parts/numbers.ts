import { rounded } from "../../parts/format.ts";

const SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹";

/** Three significant digits, with a power of ten where the zeros would be hard to count. */
export function scientific(value: number): string {
  const [mantissa, exponent] = value.toExponential(2).split("e-");
  const power = exponent?.replace(/\d/g, (digit) => SUPERSCRIPTS.charAt(Number(digit)));
  return (Number(exponent) > 3 ? `${mantissa} × 10⁻${power}` : rounded(value)).replace("-", "−");
}

export const signed = (value: number) => `${value > 0 ? "+" : ""}${scientific(value)}`;

export const grouped = (value: number) => value.toLocaleString("en-GB");

/** A share of a counted set, for which 0% and 100% are exact. */
export const share = (fraction: number) => `${(100 * fraction).toFixed(1)}%`;

export const mean = (values: ArrayLike<number>) =>
  Array.from(values).reduce((sum, value) => sum + value, 0) / values.length;
