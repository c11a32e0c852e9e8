// Times one library at one task on one workload, and checks its output against onnxruntime-web's.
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

/** Sections share their measurements. */
function run(bench: Bench, job: Case) {
  const { library, task, workload, threads = 1, simd = "relaxed" } = job;
  const steps = bench.page<typeof Steps>("steps", { isolated: threads > 1 });
  const key = [library, task, workload, threads, simd].join();
  return bench.once(key, () => steps.measure(job, modelUrl(bench, job), bench.options.budgetMs));
}

export function checkLogits(what: string, actual: Float32Array, expected: Float32Array): void {
  const largest = Math.max(...expected.map(Math.abs));
  const error = Math.max(...expected.map((value, index) => Math.abs(value - actual[index]!))) / largest;
  if (!(error <= LOGIT_TOLERANCE)) throw new Error(`${what}: the logits are off by ${error} of the largest`);
}

function checkPixels(what: string, actual: Float32Array, expected: Float32Array): void {
  const share = expected.filter((value, index) => Math.abs(value - actual[index]!) < 1e-5).length / expected.length;
  if (share < AGREEING_PIXELS) throw new Error(`${what}: only ${share} of the pixels agree`);
}

/** Median milliseconds. */
export async function timeCase(bench: Bench, job: Case): Promise<number> {
  const task = job.task === "forward" ? "forward" : "step";
  const reference = await run(bench, { library: "onnxruntime", task, workload: job.workload });
  const { ms, output } = await run(bench, job);
  (task === "forward" ? checkLogits : checkPixels)(JSON.stringify(job), output, reference.output);
  return ms;
}

/** For workloads that no peer differentiates: our gradient is checked against a finite difference instead. */
export async function timeOurStepAlone(bench: Bench, workload: string): Promise<number> {
  const job: Case = { library: "ours", task: "step", workload };
  const { logits, slopeRatio } = await bench.page<typeof Steps>("steps").probe(workload, modelUrl(bench, job)!);
  checkLogits(workload, logits, (await run(bench, { library: "onnxruntime", task: "forward", workload })).output);
  if (!(Math.abs(slopeRatio - 1) < 0.05))
    throw new Error(`${workload}: the loss rose ${slopeRatio}× what the gradient says`);
  return (await run(bench, job)).ms;
}
