import { readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "../../../wasm/toolchain/host.ts";
import { evaluationFile } from "../formats/onnx-backward.ts";
import type { Section } from "../harness/bench.ts";
import { figure, times } from "../harness/report.ts";
import type * as Evaluate from "../page/evaluate.ts";
import { bundledMnist } from "../workloads/bundled-mnist.ts";

const MODEL = "/models/mnist/model.onnx";
const EPSILONS = [0, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3];
const BATCHES = [1, 4, 20, 100];
const DIGITS = 10_000;
const TRIAL_DIGITS = 400;
/** A tie in max pooling has no single gradient, so two libraries' counts may differ by a few digits. */
const TOLERANCE = 10;

export default {
  title: "FGSM at 7 epsilons on the 10,000 test digits, with the bundled `mnist`",
  order: 9,
  async run(bench) {
    const page = bench.page<typeof Evaluate>("evaluate");
    const network = bundledMnist(readFileSync(join(root, MODEL)));
    const runPeer = async (batch: number, digits: number) => {
      const url = bench.file(`evaluate-${batch}.onnx`, () => evaluationFile(network, batch, EPSILONS));
      return { batch, ...(await page.onnxruntime(url, batch, digits)) };
    };
    const trials = [];
    for (const batch of BATCHES) trials.push(await runPeer(batch, TRIAL_DIGITS));
    const peer = await runPeer(trials.sort((a, b) => a.ms - b.ms)[0]!.batch, DIGITS);
    const ours = await page.ours(MODEL, EPSILONS, DIGITS);
    if (!peer.correct.every((count, index) => Math.abs(count - ours.correct[index]!) <= TOLERANCE)) {
      throw new Error(`We count ${ours.correct} correct digits, and onnxruntime-web ${peer.correct}`);
    }

    const speedUp = peer.ms / ours.ms;
    const target = "≥ 2× onnxruntime-web at its best batch size";
    return {
      verdicts: [{ what: "`evaluate`, 10,000 digits", target, measured: times(speedUp), met: speedUp >= 2 }],
      details: Object.entries({ Ours: ours, [`onnxruntime-web, batch ${peer.batch}`]: peer }).map(
        ([Library, { ms, correct }]) => ({
          Library,
          "Time (s)": figure(ms / 1000),
          [`Correct at ε = ${EPSILONS.join(", ")}`]: correct.join(", "),
        }),
      ),
    };
  },
} satisfies Section;
