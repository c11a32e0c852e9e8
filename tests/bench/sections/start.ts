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

const RUNS = 11;

const JOBS: Case[] = [
  { library: "ours", task: "attack", workload: "mnist" },
  { library: "tensorflow", task: "step", workload: "mnist" },
  { library: "onnxruntime", task: "step", workload: "mnist" },
];

function gzippedKilobytes(requested: Set<string>): number {
  const code = [...requested].filter((path) => /^\/dist\/|\/node_modules\//.test(path));
  return code.reduce((sum, path) => sum + gzipSync(readFileSync(join(root, path)), { level: 9 }).length, 0) / 1000;
}

async function startInTurns(bench: Bench) {
  const records = JOBS.map((job) => ({ job, runs: [] as number[], requested: new Set<string>() }));
  for (let run = 0; run < RUNS; run++) {
    for (const { job, runs, requested } of records) {
      const earlier = bench.server.requests.length;
      runs.push(await bench.page<typeof Steps>("steps").coldStart(job, modelUrl(bench, job)));
      for (const path of bench.server.requests.slice(earlier)) requested.add(path);
    }
  }
  return records.map(({ runs, requested }) => ({ ms: median(runs), kB: gzippedKilobytes(requested) }));
}

export default {
  title: "From the import to the first FGSM result, on the MNIST CNN",
  order: 7,
  async run(bench) {
    const starts = await startInTurns(bench);
    const [ours, tensorflow] = [starts[0]!, starts[1]!];
    const all = { Ours: ours, "TensorFlow.js": tensorflow, "onnxruntime-web": starts[2]! };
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
