import { EPSILON, LABEL } from "../../workloads/catalogue.ts";
import type { Peer } from "./peer.ts";

export function signStep(pixels: Float32Array, gradient: Float32Array, epsilon: number, result: Float32Array) {
  for (let i = 0; i < pixels.length; i++) {
    const slope = gradient[i]!;
    const value = pixels[i]! + epsilon * (+(slope > 0) - +(slope < 0));
    result[i] = Math.min(1, Math.max(0, value));
  }
  return result;
}

export const ours: Peer = {
  interleaved: true,
  async prepare({ task, threads = 1, simd = "relaxed" }, { shape, pixels, file }) {
    const { loadModel } = await import("fgsm-wasm");
    const model = await loadModel(file, { normalize: "none", threads, simd });
    if (model.threads !== threads || model.simd !== simd) {
      throw new Error(`Expected ${threads} threads of ${simd} SIMD, got ${model.threads} of ${model.simd}`);
    }
    const image = { data: pixels, width: shape.size, height: shape.size };
    const result = new Float32Array(pixels.length);
    const calls = {
      forward: async () => (await model.classify(image)).logits,
      // The peers do not classify their result, as `attack` does, so the like of their step is `gradient` and a sign.
      step: async () => signStep(pixels, (await model.gradient(image, { label: LABEL })).data, EPSILON, result),
      attack: async () =>
        (await model.attack(image, { method: "fgsm", epsilon: EPSILON, label: LABEL })).image.data as Float32Array,
    };
    return calls[task];
  },
};
