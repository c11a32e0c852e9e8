import type { TrainOptions } from "fgsm-wasm/training";
import type { Bench, Section } from "../harness/bench.ts";
import { figure, type Report, times } from "../harness/report.ts";
import type * as Training from "../page/training.ts";

const EPSILON = 0.25;
/** The recipes of docs/training.md. Each follows plain training with the defaults. */
const REMEDIES: Record<string, TrainOptions> = {
  FGSM: { epochs: 8, adversarial: { method: "fgsm", epsilon: EPSILON } },
  "PGD-4": { epochs: 8, adversarial: { method: "pgd", steps: 4, epsilon: EPSILON } },
};
const PEERS = [
  { name: "cpu", backEnd: "cpu", written: false },
  { name: "wasm", backEnd: "wasm", written: false },
  { name: "wasm, gradients written for it", backEnd: "wasm", written: true },
] as const;

const percent = (share: number) => `${(100 * share).toFixed(1)}%`;

async function stepTimes(bench: Bench): Promise<Report> {
  const page = bench.page<typeof Training>("training");
  const ours = await page.ourStep(bench.options.budgetMs);
  const details = [{ Case: "One step of 32 digits, ours", Time: `${figure(ours.ms)} ms` }];
  let fastest = Number.POSITIVE_INFINITY;
  for (const { name, backEnd, written } of PEERS) {
    const peer = await page.tensorFlowStep(backEnd, written, bench.options.budgetMs);
    if (peer?.losses.some((loss, step) => !(Math.abs(loss - ours.losses[step]!) < 1e-3))) {
      throw new Error(`TensorFlow.js (${name}) has the losses ${peer.losses}, and we have ${ours.losses}`);
    }
    details.push({ Case: `The same, TensorFlow.js ${name}`, Time: peer ? `${figure(peer.ms)} ms` : "missing kernel" });
    fastest = Math.min(fastest, peer?.ms ?? fastest);
  }
  const ratio = fastest / ours.ms;
  const met = Number.isFinite(ratio) && ratio >= 3;
  const what = "Training step against TensorFlow.js's fastest";
  return { verdicts: [{ what, target: "≥ 3×", measured: times(ratio), met }], details };
}

async function learning(bench: Bench): Promise<Report> {
  const report: Report = { verdicts: [], details: [] };
  const seconds = ({ ms }: Training.Stage) => `${figure(ms / 1000)} s`;
  const row = (name: string, stage: Training.Stage) => ({
    Case: name,
    Time: seconds(stage),
    "Clean error": percent(stage.clean),
    "FGSM error": percent(stage.fgsm),
    "PGD-40 error": percent(stage.pgd),
  });
  for (const [name, options] of Object.entries(REMEDIES)) {
    const stages = await bench.page<typeof Training>("training").stages([{}, options], EPSILON);
    const [plain, robust] = stages as [Training.Stage, Training.Stage];
    if (report.verdicts.length === 0) {
      report.verdicts.push({
        what: "A small CNN from scratch, on held-out digits",
        target: "≥ 95% within 15 s",
        measured: `${percent(1 - plain.clean)} in ${seconds(plain)}`,
        met: plain.clean <= 0.05 && plain.ms <= 15_000,
      });
      report.details.push(row("From scratch", plain));
    }
    report.verdicts.push({
      what: `FGSM error at ε = ${EPSILON}, after training with ${name}`,
      target: "over 80% to under 25% within 60 s",
      measured: `${percent(plain.fgsm)} to ${percent(robust.fgsm)} in ${seconds(robust)} (PGD-40: ${percent(robust.pgd)})`,
      met: plain.fgsm > 0.8 && robust.fgsm < 0.25 && robust.ms <= 60_000,
    });
    report.details.push(row(`Then with ${name}`, robust));
  }
  return report;
}

export default {
  title: "Training the default CNN",
  order: 11,
  async run(bench) {
    const reports = [await stepTimes(bench)];
    if (bench.select(["mnist"]).length > 0) reports.push(await learning(bench));
    return {
      verdicts: reports.flatMap(({ verdicts }) => verdicts),
      details: reports.flatMap(({ details }) => details),
    };
  },
} satisfies Section;
