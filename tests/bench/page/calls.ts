import { timeIterations } from "../calls/iterations.ts";
import { timeCalls } from "../calls/time-calls.ts";
import { Seeded } from "../workloads/seeded.ts";
import { fetchBytes } from "./peers/peer.ts";

async function hostOn(entry: "main" | "worker") {
  const library = await (entry === "main" ? import("fgsm-wasm") : import("fgsm-wasm/worker"));
  const bundled = async (name: string) => (await import(/* @vite-ignore */ `/dist/models/${name}.js`)).default;
  return { library, bundled, read: fetchBytes };
}

export async function inBrowser(entry: "main" | "worker", photos: string[], budgetMs: number) {
  return timeCalls(await hostOn(entry), photos, budgetMs);
}

export const iterations = async (budgetMs: number) => timeIterations(await hostOn("main"), budgetMs);

/** A sample photo enlarged to a 4:3 JPEG, with grain so that it compresses no better than a camera's. */
export async function enlargedPhoto(width: number): Promise<Uint8Array> {
  const canvas = new OffscreenCanvas(width, Math.round(0.75 * width));
  const context = canvas.getContext("2d")!;
  const original = await createImageBitmap(new Blob([await fetchBytes("/models/samples/photos/espresso.jpg")]));
  context.drawImage(original, 0, 0, canvas.width, canvas.height);
  const pixels = context.getImageData(0, 0, canvas.width, canvas.height);
  const grain = new Seeded().uniform(pixels.data.length / 4, -6, 6);
  for (let i = 0; i < pixels.data.length; i++) if (i % 4 < 3) pixels.data[i]! += grain[i >> 2]!;
  context.putImageData(pixels, 0, 0);
  return (await canvas.convertToBlob({ type: "image/jpeg", quality: 0.9 })).bytes();
}
