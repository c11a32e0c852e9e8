import type { Case } from "../page/peers/peer.ts";
import type { Bench } from "./bench.ts";
import { timeCase } from "./cases.ts";
import { figure, times } from "./report.ts";

type Contender = Omit<Case, "workload"> & { heading: string };

/** How many times as fast as `baseline` the `subject` is, on each selected workload. */
export async function comparePair(bench: Bench, workloads: string[], subject: Contender, baseline: Contender) {
  const speedUps = new Map<string, number>();
  const details = [];
  for (const workload of bench.select(workloads)) {
    const baselineMs = await timeCase(bench, { ...baseline, workload });
    const subjectMs = await timeCase(bench, { ...subject, workload });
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
