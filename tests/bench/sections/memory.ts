import type { Section } from "../harness/bench.ts";
import { modelUrl } from "../harness/cases.ts";
import { figure, type Report } from "../harness/report.ts";
import type * as Steps from "../page/steps.ts";

const LIMITS_MB: Record<string, number> = { mobilenetv2: 96, resnet18: 320 };
const FURTHER_ATTACKS = 20;

export default {
  title: "Wasm memory (MB)",
  order: 8,
  async run(bench) {
    const report: Report = { verdicts: [], details: [] };
    for (const workload of bench.select(Object.keys(LIMITS_MB))) {
      const job = { library: "ours", task: "attack", workload } as const;
      const [first, last] = await bench.page<typeof Steps>("steps").memory(job, modelUrl(bench, job)!, FURTHER_ATTACKS);
      report.verdicts.push({
        what: `Peak wasm memory, ${workload}`,
        target: `≤ ${LIMITS_MB[workload]} MB, no growth`,
        measured: `${figure(last / 1e6)} MB, ${last === first ? "no growth" : "growing"}`,
        met: last / 1e6 <= LIMITS_MB[workload]! && last === first,
      });
      report.details.push({
        Workload: workload,
        "After one attack": figure(first / 1e6),
        [`After ${FURTHER_ATTACKS} more`]: figure(last / 1e6),
      });
    }
    return report;
  },
} satisfies Section;
