/** A row of the table of targets. */
export interface Verdict {
  what: string;
  target: string;
  measured: string;
  met: boolean;
}

export interface Report {
  verdicts: Verdict[];
  /** The figures behind the verdicts: one object per row, keyed by column heading. */
  details: Record<string, string>[];
}

/** Three significant digits. */
export const figure = (value: number): string => Number(value.toPrecision(3)).toLocaleString("en");
export const times = (ratio: number): string => `${ratio.toFixed(2)}×`;

export const geometricMean = (ratios: number[]): number =>
  ratios.reduce((product, ratio) => product * ratio, 1) ** (1 / ratios.length);

/** A verdict on one ratio per name, each of which has to pass. It is left out when the flags selected none. */
export function everyRatio(
  what: string,
  target: string,
  ratios: Map<string, number>,
  passes: (ratio: number) => boolean,
): Verdict[] {
  if (ratios.size === 0) return [];
  const listed = [...ratios].map(([name, ratio]) => `${name} ${passes(ratio) ? times(ratio) : `**${times(ratio)}**`}`);
  return [{ what, target, measured: listed.join(", "), met: [...ratios.values()].every(passes) }];
}

export function markdownTable(rows: Record<string, string>[]): string {
  const headings = [...new Set(rows.flatMap(Object.keys))];
  const lines = [headings, headings.map(() => "---"), ...rows.map((row) => headings.map((key) => row[key] ?? ""))];
  return lines.map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}
