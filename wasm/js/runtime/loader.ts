import type { MainModule } from "#generated/core-fixed";
import type { LoadOptions } from "../types.ts";
import { shared } from "./chunk.ts";
import { type Build, instantiate, type Runtime } from "./instance.ts";
import { type Chunks, chooseBuild, downloadWasm, importVariant } from "./variant.ts";

/** The parts of one CMake target. Without `script` it runs on one thread. */
export interface Target<Module> {
  glue: Chunks<Pick<Build<Module>, "createModule">>;
  wasm: Chunks<{ wasm: string }>;
  script?: Chunks<{ script: string }>;
}

/** A function that starts the build that suits the host and the options: one instance for all who get that build. */
export function runtimeLoader<Module extends Pick<MainModule, "startThreads">>(target: Target<Module>) {
  const runtimes = new Map<string, Promise<Runtime<Module>>>();
  return async (options: Pick<LoadOptions, "simd" | "threads"> = {}): Promise<Runtime<Module>> => {
    const { variant, simd, threads } = chooseBuild(target.script ? options : { simd: options.simd });
    return shared(runtimes, `${simd} ${threads}`, async () => {
      const [{ createModule }, wasm, text] = await Promise.all([
        importVariant(target.glue, variant),
        downloadWasm(target.wasm, variant),
        target.script && threads > 1 ? importVariant(target.script, variant) : undefined,
      ]);
      return instantiate({ createModule, wasm, simd, threads, script: text?.script });
    });
  };
}
