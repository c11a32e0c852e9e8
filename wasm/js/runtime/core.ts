import type { Chunks } from "./variant.ts";

export const CORE_WASM: Chunks<{ wasm: string }> = {
  fixed: () => import("#generated/core-fixed-wasm"),
  relaxed: () => import("#generated/core-relaxed-wasm"),
  threads: () => import("#generated/core-threads-wasm"),
};

/** Emscripten's glue as text, for starting workers. */
export const CORE_SCRIPT: Chunks<{ script: string }> = {
  fixed: () => import("#generated/core-fixed-script"),
  relaxed: () => import("#generated/core-relaxed-script"),
  threads: () => import("#generated/core-threads-script"),
};
