import type { MainModule } from "#generated/core-fixed";
import { type ErrorCode, FgsmError, messageOf } from "../errors.ts";
import type { Simd } from "../types.ts";

/** A running wasm build. */
export interface Runtime<Module = MainModule> {
  readonly simd: Simd;
  readonly threads: number;
  /** Every call into wasm goes through here, one to a `body`, so that a C++ failure is thrown as an `FgsmError`. */
  call<Result>(body: (wasm: Module) => Result): Result;
}

/** A downloaded build. */
export interface Build<Module = MainModule> {
  /** Emscripten's factory. */
  createModule(options: object): Promise<Module>;
  wasm: Uint8Array<ArrayBuffer>;
  simd: Simd;
  threads: number;
  /** The factory's source, from which a build with threads starts its workers. */
  script?: string;
}

/** In the order of `ErrorCode` in wasm/tensor/error.h. */
const CODES = [
  "invalid-model",
  "unsupported-model",
  "invalid-image",
  "invalid-option",
  "too-large",
  "not-finite",
] satisfies ErrorCode[];

export function cannotStart(cause: unknown): FgsmError {
  const needs = "It needs WebAssembly SIMD and, under a Content-Security-Policy, 'wasm-unsafe-eval' in script-src";
  return new FgsmError("unsupported-platform", `fgsm-wasm could not start. ${needs}. (${messageOf(cause)})`, { cause });
}

export function workerFailed(problem: string): FgsmError {
  const remedy = 'A Content-Security-Policy must allow `worker-src blob:`. "fgsm-wasm" on one thread needs no worker';
  return new FgsmError("unsupported-platform", `A worker failed (${problem}). ${remedy}.`);
}

/** Emscripten waits for ever for a thread that the page's policy does not let start, so try one first. */
async function checkWorkersStart(): Promise<void> {
  const url = URL.createObjectURL(new Blob(["postMessage(0); close()"], { type: "text/javascript" }));
  await new Promise((resolve, reject) => Object.assign(new Worker(url), { onmessage: resolve, onerror: reject }))
    .catch(() => Promise.reject(workerFailed("it was not allowed to start")))
    .finally(() => URL.revokeObjectURL(url));
}

export async function instantiate<Module extends Pick<MainModule, "startThreads">>(
  build: Build<Module>,
): Promise<Runtime<Module>> {
  const { simd, threads, script } = build;
  if (threads > 1) await checkWorkersStart();
  let failure: FgsmError | undefined;
  // Emscripten gives `instantiateWasm` no way to fail, so its failure goes round the factory's promise.
  const module = await new Promise<Module>((resolve, reject) => {
    const options = {
      threads,
      mainScriptUrlOrBlob: script && new Blob([script], { type: "text/javascript" }),
      onFailure(code: number, message: string) {
        failure = new FgsmError(CODES[code] as ErrorCode, message);
      },
      instantiateWasm(imports: WebAssembly.Imports, receive: (instance: object, wasm: object) => void) {
        WebAssembly.instantiate(build.wasm, imports)
          .then(({ instance, module }) => receive(instance, module))
          .catch(reject);
        return {};
      },
    };
    build.createModule(options).then(resolve, reject);
  }).catch((cause) => {
    throw cannotStart(cause);
  });

  function call<Result>(body: (wasm: Module) => Result): Result {
    const result = body(module);
    const error = failure;
    failure = undefined;
    if (error) throw error;
    return result;
  }
  call((wasm) => wasm.startThreads(threads));
  return { simd, threads, call };
}
