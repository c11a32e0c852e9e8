// Times libraries at their tasks on one workload, and checks their outputs against onnxruntime-web's.
import { fgsmFile } from "../formats/onnx-backward.ts";
import { forwardFile } from "../formats/onnx-forward.ts";
import { tfliteFile } from "../formats/tflite.ts";
import type { Case } from "../page/peers/peer.ts";
import type * as Steps from "../page/steps.ts";
import { buildNetwork } from "../workloads/catalogue.ts";
import type { Bench } from "./bench.ts";

/** Of the largest logit. */
const LOGIT_TOLERANCE = 1e-4;
/** Rounding flips a few ReLUs and pooling winners, and with them the sign of some gradients near zero. */
const AGREEING_PIXELS = 0.99;

export function modelUrl(bench: Bench, { library, task, workload }: Case): string | undefined {
  const file = (suffix: string, write: typeof forwardFile) =>
    bench.file(workload + suffix, () => write(buildNetwork(workload)));
  if (library === "tensorflow") return undefined;
  if (library === "litert") return file(".tflite", tfliteFile);
  return library === "onnxruntime" && task !== "forward" ? file(".fgsm.onnx", fgsmFile) : file(".onnx", forwardFile);
}

export type Entrant = Omit<Case, "workload">;

function race(bench: Bench, workload: string, entrants: Entrant[]) {
  const calls = entrants.map((entrant) => {
    const job = { ...entrant, workload };
    return {
      file: "steps",
      exported: "contender",
      args: [job, modelUrl(bench, job)],
      isolated: (job.threads ?? 1) > 1,
    };
  });
  return bench.race<Float32Array>(calls);
}

function reference(bench: Bench, workload: string, task: "forward" | "step"): Promise<Float32Array> {
  const job: Case = { library: "onnxruntime", task, workload };
  return bench.once(`${workload} ${task}`, () => bench.page<typeof Steps>("steps").output(job, modelUrl(bench, job)));
}

function checkLogits(what: string, actual: Float32Array, expected: Float32Array): void {
  const largest = Math.max(...expected.map(Math.abs));
  const error = Math.max(...expected.map((value, index) => Math.abs(value - actual[index]!))) / largest;
  if (!(error <= LOGIT_TOLERANCE)) throw new Error(`${what}: the logits are off by ${error} of the largest`);
}

function checkPixels(what: string, actual: Float32Array, expected: Float32Array): void {
  const share = expected.filter((value, index) => Math.abs(value - actual[index]!) < 1e-5).length / expected.length;
  if (share < AGREEING_PIXELS) throw new Error(`${what}: only ${share} of the pixels agree`);
}

/** Each entrant's median milliseconds. */
export async function timeCases<const Entrants extends Entrant[]>(bench: Bench, workload: string, entrants: Entrants) {
  const results = await race(bench, workload, entrants);
  for (const [index, entrant] of entrants.entries()) {
    const task = entrant.task === "forward" ? "forward" : "step";
    const check = task === "forward" ? checkLogits : checkPixels;
    check(`${workload}, ${JSON.stringify(entrant)}`, results[index]!.output, await reference(bench, workload, task));
  }
  return results.map(({ ms }) => ms) as { [Index in keyof Entrants]: number };
}

/** For workloads that no peer differentiates: our gradient is checked against a finite difference instead. */
export async function timeStepAgainstForward(bench: Bench, workload: string) {
  const ours = { library: "ours", task: "step" } as const;
  const [step, forward] = await race(bench, workload, [ours, { library: "onnxruntime", task: "forward" }]);
  const url = modelUrl(bench, { ...ours, workload })!;
  const { logits, slopeRatio } = await bench.page<typeof Steps>("steps").probe(workload, url);
  checkLogits(workload, logits, forward!.output);
  if (!(Math.abs(slopeRatio - 1) < 0.05))
    throw new Error(`${workload}: the loss rose ${slopeRatio}× what the gradient says`);
  return { step: step!.ms, forward: forward!.ms };
}
