import type { Section } from "../harness/bench.ts";
import { timeCases } from "../harness/cases.ts";
import { peakGflops } from "../harness/peak.ts";
import { everyRatio, figure, geometricMean, times } from "../harness/report.ts";
import { buildNetwork, FIVE } from "../workloads/catalogue.ts";
import { multiplyAdds } from "../workloads/network.ts";

export default {
  title: "One FGSM step, one thread (ms)",
  order: 1,
  async run(bench) {
    const peak = await peakGflops(bench);
    const speedUps = new Map<string, number>();
    const details = [];
    for (const workload of bench.select(FIVE)) {
      const [onnxruntime, ours, attack, tensorflow] = await timeCases(bench, workload, [
        { library: "onnxruntime", task: "step" },
        { library: "ours", task: "step" },
        { library: "ours", task: "attack" },
        { library: "tensorflow", task: "step" },
      ]);
      // Two operations to a multiply-add, forward and backward.
      const gflops = (4 * multiplyAdds(buildNetwork(workload))) / ours / 1e6;
      speedUps.set(workload, onnxruntime / ours);
      details.push({
        Workload: workload,
        Ours: figure(ours),
        "Our whole `attack`": figure(attack),
        "onnxruntime-web": `${figure(onnxruntime)} (${times(onnxruntime / ours)})`,
        "TensorFlow.js": `${figure(tensorflow)} (${times(tensorflow / ours)})`,
        [`Share of the core's ${figure(peak)} GFLOP/s`]: `${Math.round((100 * gflops) / peak)}%`,
      });
    }
    const verdicts = everyRatio("FGSM step, one thread", "≥ 2× onnxruntime-web", speedUps, (ratio) => ratio >= 2);
    if (speedUps.size === FIVE.length) {
      const mean = geometricMean([...speedUps.values()]);
      verdicts.push({ what: "The same, geometric mean", target: "≥ 2.5×", measured: times(mean), met: mean >= 2.5 });
    }
    return { verdicts, details };
  },
} satisfies Section;
