import type { Section } from "../harness/bench.ts";
import { comparePair } from "../harness/pairs.ts";
import { everyRatio } from "../harness/report.ts";
import { FIVE } from "../workloads/catalogue.ts";

export default {
  title: "One FGSM step on the fixed-SIMD build (ms)",
  order: 3,
  async run(bench) {
    const { speedUps, details } = await comparePair(
      bench,
      FIVE,
      { heading: "Ours", library: "ours", task: "step", simd: "fixed" },
      { heading: "onnxruntime-web", library: "onnxruntime", task: "step" },
    );
    return {
      verdicts: everyRatio("FGSM step, fixed SIMD", "≥ 1.4× onnxruntime-web", speedUps, (ratio) => ratio >= 1.4),
      details,
    };
  },
} satisfies Section;
