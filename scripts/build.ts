// npm run build:package  every released variant, and the package in dist/.
// npm run build:dev      the variants and targets named (by default fixed and core), linked quickly. `dist` adds dist/.
import { parseArgs } from "node:util";
import { writeModelChunk, writeWasmChunks } from "../wasm/toolchain/chunks.ts";
import { compile, TARGETS, targetsOf, VARIANTS, type Variant } from "../wasm/toolchain/compile.ts";
import { MODELS } from "./entries.ts";

const RELEASED: Variant[] = ["fixed", "relaxed", "threads"];

const { values, positionals } = parseArgs({
  options: { dev: { type: "boolean", default: false } },
  allowPositionals: true,
});
const known: string[] = [...VARIANTS, ...TARGETS, "dist"];
const unknown = positionals.find((word) => !known.includes(word));
if (unknown) throw new Error(`Expected any of ${known.join(", ")}, got "${unknown}"`);

function named<Word extends string>(words: readonly Word[], otherwise: Word[]): Word[] {
  const found = words.filter((word) => positionals.includes(word));
  return found.length > 0 ? found : otherwise;
}

const targets = named(TARGETS, values.dev ? ["core"] : [...TARGETS]);
for (const variant of named(VARIANTS, values.dev ? ["fixed"] : RELEASED)) {
  compile(variant, { quickLink: values.dev, targets: targetsOf(variant).filter((target) => targets.includes(target)) });
}
writeWasmChunks();
MODELS.forEach(writeModelChunk);

if (!values.dev || positionals.includes("dist")) {
  const { bundle } = await import("./bundle.ts");
  await bundle();
}
