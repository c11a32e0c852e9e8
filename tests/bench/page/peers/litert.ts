import { PEER_FILES, type Peer } from "./peer.ts";

/** It has no gradients, so it runs forward only. */
export const litert: Peer = {
  interleaved: true,
  async prepare(_, { shape: { channels, size }, pixels, file }) {
    const { loadAndCompile, loadLiteRt, Tensor } = await import("@litertjs/core");
    await loadLiteRt(`${PEER_FILES}/@litertjs/core/wasm/`, { threads: false });
    const model = await loadAndCompile(file, { accelerator: "wasm", cpuOptions: { numThreads: 1 } });
    return async () => {
      const image = new Tensor(pixels, [1, size, size, channels]);
      const outputs = await model.run([image]);
      const logits = new Float32Array(outputs[0]!.toTypedArray());
      for (const tensor of [image, ...outputs]) tensor.delete();
      return logits;
    };
  },
};
