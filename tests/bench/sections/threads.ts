import type { Section } from "../harness/bench.ts";
import { comparePair } from "../harness/pairs.ts";
import { everyRatio } from "../harness/report.ts";
import { LARGE, SMALL } from "../workloads/catalogue.ts";

export default {
  title: "One FGSM step on two threads (ms)",
  order: 5,
  async run(bench) {
    const two = { heading: "Two threads", library: "ours", task: "step", threads: 2 } as const;
    const one = { heading: "One thread", library: "ours", task: "step" } as const;
    const small = await comparePair(bench, SMALL, two, one);
    const large = await comparePair(bench, LARGE, two, one);
    return {
      verdicts: [
        ...everyRatio("Two threads, large workloads", "≥ 1.6× one thread", large.speedUps, (ratio) => ratio >= 1.6),
        ...everyRatio("Two threads, small workloads", "≥ 1× one thread", small.speedUps, (ratio) => ratio >= 1),
      ],
      details: [...small.details, ...large.details],
    };
  },
} satisfies Section;
