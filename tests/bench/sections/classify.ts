import type { Section } from "../harness/bench.ts";
import { comparePair } from "../harness/pairs.ts";
import { everyRatio } from "../harness/report.ts";
import { FIVE } from "../workloads/catalogue.ts";

export default {
  title: "Forward pass (ms)",
  order: 4,
  async run(bench) {
    const { speedUps, details } = await comparePair(
      bench,
      FIVE,
      { heading: "Our `classify`", library: "ours", task: "forward" },
      { heading: "LiteRT.js", library: "litert", task: "forward" },
    );
    return { verdicts: everyRatio("`classify`", "≥ 1× LiteRT.js", speedUps, (ratio) => ratio >= 1), details };
  },
} satisfies Section;
