// The package's entries: the name of each file in dist/, and its source.
import { readdirSync } from "node:fs";
import { join, parse } from "node:path";
import { root } from "../wasm/toolchain/host.ts";

export const MODELS = readdirSync(join(root, "wasm/js/models")).map((file) => parse(file).name);

export const ENTRIES: Record<string, string> = {
  index: "wasm/js/index.ts",
  worker: "wasm/js/worker/index.ts",
  training: "wasm/js/training/index.ts",
  embed: "web/embed/index.ts",
  ...Object.fromEntries(MODELS.map((name) => [`models/${name}`, `wasm/js/models/${name}.ts`])),
};
