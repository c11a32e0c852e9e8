import type { Peer } from "./peer.ts";

export async function openSession(file: Uint8Array, threads = 1) {
  const { env, InferenceSession, Tensor } = await import("onnxruntime-web/wasm");
  env.wasm.numThreads = threads;
  const session = await InferenceSession.create(file, { executionProviders: ["wasm"], graphOptimizationLevel: "all" });
  return { session, Tensor };
}

/** The file decides the task: for a step, it holds the backward pass too. */
export const onnxruntime: Peer = {
  interleaved: false,
  async prepare({ threads }, { shape: { channels, size }, pixels, file }) {
    const { session, Tensor } = await openSession(file, threads);
    return async () => {
      const outputs = await session.run({ image: new Tensor(pixels, [1, channels, size, size]) });
      return outputs[session.outputNames[0]!]!.data as Float32Array;
    };
  },
};
