import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { root } from "../../../wasm/toolchain/host.ts";
import type { Bench, Section } from "../harness/bench.ts";
import { modelUrl } from "../harness/cases.ts";
import { figure } from "../harness/report.ts";
import { median } from "../harness/timing.ts";
import type { Case } from "../page/peers/peer.ts";
import type * as Steps from "../page/steps.ts";

const RUNS = 5;

async function start(bench: Bench, library: Case["library"], task: Case["task"]) {
  const job = { library, task, workload: "mnist" };
  const earlier = bench.server.requests.length;
  const runs = [];
  while (runs.length < RUNS) runs.push(await bench.page<typeof Steps>("steps").coldStart(job, modelUrl(bench, job)));
  const requested = new Set(bench.server.requests.slice(earlier));
  const code = [...requested].filter((path) => /^\/dist\/|\/node_modules\//.test(path));
  const bytes = code.reduce((sum, path) => sum + gzipSync(readFileSync(join(root, path)), { level: 9 }).length, 0);
  return { ms: median(runs), kB: bytes / 1000 };
}

export default {
  title: "From the import to the first FGSM result, on the MNIST CNN",
  order: 7,
  async run(bench) {
    const ours = await start(bench, "ours", "attack");
    const tensorflow = await start(bench, "tensorflow", "step");
    const all = {
      Ours: ours,
      "TensorFlow.js": tensorflow,
      "onnxruntime-web": await start(bench, "onnxruntime", "step"),
    };
    const share = ours.ms / tensorflow.ms;
    return {
      verdicts: [
        {
          what: "Import to first FGSM result",
          target: "≤ 1/3 of TensorFlow.js's time",
          measured: share.toFixed(2),
          met: share <= 1 / 3,
        },
        {
          what: "Code downloaded for one attack",
          target: "≤ 200 kB gzipped",
          measured: `${figure(ours.kB)} kB`,
          met: ours.kB <= 200,
        },
      ],
      details: Object.entries(all).map(([Library, { ms, kB }]) => ({
        Library,
        "Time (ms)": figure(ms),
        "Code, gzipped (kB)": figure(kB),
      })),
    };
  },
} satisfies Section;
