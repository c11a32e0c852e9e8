import { integer, oneOf } from "../checks.ts";
import type { LoadOptions, Simd } from "../types.ts";
import { importChunk, unpack } from "./chunk.ts";
import { cannotStart } from "./instance.ts";

export type Variant = Simd | "threads";

/** The build that a load gets on this host. */
export interface Choice {
  variant: Variant;
  simd: Simd;
  threads: number;
}

// (module (func (param v128) (result v128) (f32x4.relaxed_madd (local.get 0) (local.get 0) (local.get 0))))
const RELAXED_PROBE = [
  0, 97, 115, 109, 1, 0, 0, 0, 1, 6, 1, 96, 1, 123, 1, 123, 3, 2, 1, 0, 10, 13, 1, 11, 0, 32, 0, 32, 0, 32, 0, 253, 133,
  2, 11,
];

export function chooseBuild({ simd = "relaxed", threads = 1 }: Pick<LoadOptions, "simd" | "threads">): Choice {
  oneOf("simd", simd, ["fixed", "relaxed"]);
  integer("threads", threads, 1, 1024);
  if (typeof WebAssembly === "undefined") throw cannotStart("WebAssembly is turned off");
  if (simd === "fixed" || !WebAssembly.validate(Uint8Array.from(RELAXED_PROBE))) {
    return { variant: "fixed", simd: "fixed", threads: 1 };
  }
  // Threads wait for each other by spinning, so more of them than cores would be slower than one.
  const count = globalThis.crossOriginIsolated ? Math.min(threads, navigator.hardwareConcurrency) : 1;
  return { variant: count > 1 ? "threads" : "relaxed", simd, threads: count };
}

/** One lazy import per variant. Bundlers can follow only a literal specifier. */
export type Chunks<Chunk> = Record<Simd, () => Promise<Chunk>> & { threads?: () => Promise<Chunk> };

export const importVariant = <Chunk>(chunks: Chunks<Chunk>, variant: Variant): Promise<Chunk> =>
  importChunk("the WebAssembly code", chunks[variant] ?? chunks.relaxed);

export const downloadWasm = async (chunks: Chunks<{ wasm: string }>, variant: Variant) =>
  unpack((await importVariant(chunks, variant)).wasm);
