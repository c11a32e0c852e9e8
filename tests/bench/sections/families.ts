import type { Section } from "../harness/bench.ts";
import { timeStepAgainstForward } from "../harness/cases.ts";
import { everyRatio, figure, times } from "../harness/report.ts";
import { FIVE, OTHERS } from "../workloads/catalogue.ts";

export default {
  title: "Other families and input sizes (ms)",
  order: 2,
  async run(bench) {
    const costs = new Map<string, number>();
    const details = [];
    for (const workload of bench.options.workloads?.filter((name) => !FIVE.includes(name)) ?? OTHERS) {
      const { step, forward } = await timeStepAgainstForward(bench, workload);
      costs.set(workload, step / forward);
      details.push({
        Workload: workload,
        "Our whole step": figure(step),
        "onnxruntime-web, forward only": figure(forward),
        Ratio: times(step / forward),
      });
    }
    const target = "≤ 1.25× the time of onnxruntime-web's forward pass";
    return {
      verdicts: everyRatio("FGSM step, other families and sizes", target, costs, (ratio) => ratio <= 1.25),
      details,
    };
  },
} satisfies Section;
