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
  const results = await bench.race<number[]>([
    { file: "training", exported: "ourStep", args: [] },
    ...PEERS.map(({ backEnd, written }) => ({
      file: "training",
      exported: "tensorFlowStep",
      args: [backEnd, written],
    })),
  ]);
  const ours = results.shift()!;
  const details = [{ Case: "One step of 32 digits, ours", Time: `${figure(ours.ms)} ms` }];
  for (const [index, { output: losses, ms }] of results.entries()) {
    const { name } = PEERS[index]!;
    if (losses.some((loss, step) => !(Math.abs(loss - ours.output[step]!) < 1e-3))) {
      throw new Error(`TensorFlow.js (${name}) has the losses ${losses}, and we have ${ours.output}`);
    }
    const Time = losses.length > 0 ? `${figure(ms)} ms` : "missing kernel";
    details.push({ Case: `The same, TensorFlow.js ${name}`, Time });
  }
  const ratio = Math.min(...results.map(({ ms }) => ms)) / ours.ms;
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
  order: 12,
  async run(bench) {
    const reports = [await stepTimes(bench)];
    if (bench.select(["mnist"]).length > 0) reports.push(await learning(bench));
    return {
      verdicts: reports.flatMap(({ verdicts }) => verdicts),
      details: reports.flatMap(({ details }) => details),
    };
  },
} satisfies Section;
