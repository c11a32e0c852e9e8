import { CORE_SCRIPT, CORE_WASM } from "./core.ts";
import { runtimeLoader } from "./loader.ts";

/** The core on this thread. */
export const startCore = runtimeLoader({
  glue: {
    fixed: () => import("#generated/core-fixed"),
    relaxed: () => import("#generated/core-relaxed"),
    threads: () => import("#generated/core-threads"),
  },
  wasm: CORE_WASM,
  script: CORE_SCRIPT,
});
