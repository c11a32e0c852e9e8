// tsx tests/bench/write-workloads.ts FOLDER [WORKLOAD...]: writes forward graphs as ONNX files, for profiling.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { forwardFile } from "./formats/onnx-forward.ts";
import { buildNetwork, FIVE, OTHERS } from "./workloads/catalogue.ts";
import { multiplyAdds } from "./workloads/network.ts";

const [folder, ...named] = process.argv.slice(2);
if (!folder) throw new Error("Expected a folder to write to, then any workloads");
mkdirSync(folder, { recursive: true });
for (const workload of named.length > 0 ? named : [...FIVE, ...OTHERS]) {
  const network = buildNetwork(workload);
  writeFileSync(join(folder, `${workload}.onnx`), forwardFile(network));
  console.log(`${workload}: ${(multiplyAdds(network) / 1e6).toFixed(1)} million multiply-adds`);
}
