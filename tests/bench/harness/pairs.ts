import type { Bench } from "./bench.ts";
import { type Entrant, timeCases } from "./cases.ts";
import { figure, times } from "./report.ts";

type Column = Entrant & { heading: string };

/** How many times as fast as `baseline` the `subject` is, on each selected workload. */
export async function comparePair(bench: Bench, workloads: string[], subject: Column, baseline: Column) {
  const speedUps = new Map<string, number>();
  const details = [];
  for (const workload of bench.select(workloads)) {
    const [baselineMs, subjectMs] = await timeCases(bench, workload, [baseline, subject]);
    speedUps.set(workload, baselineMs / subjectMs);
    details.push({
      Workload: workload,
      [subject.heading]: figure(subjectMs),
      [baseline.heading]: figure(baselineMs),
      "Speed-up": times(baselineMs / subjectMs),
    });
  }
  return { speedUps, details };
}
