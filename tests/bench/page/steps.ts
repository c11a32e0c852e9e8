// One library on one workload.
import { type Contender, samplerOf, timeOnce } from "../harness/timing.ts";
import { buildNetwork, imageShape, LABEL } from "../workloads/catalogue.ts";
import { interleave, transpose } from "../workloads/layout.ts";
import { Seeded } from "../workloads/seeded.ts";
import { litert } from "./peers/litert.ts";
import { onnxruntime } from "./peers/onnxruntime.ts";
import { ours, signStep } from "./peers/ours.ts";
import { type Case, fetchBytes, type Materials } from "./peers/peer.ts";
import { tensorflow } from "./peers/tensorflow.ts";

const PEERS = { ours, onnxruntime, tensorflow, litert };

/** A library without a file format is given the network itself. */
async function gather({ library, workload }: Pick<Case, "library" | "workload">, url?: string): Promise<Materials> {
  const shape = imageShape(workload);
  const planes = new Seeded().image(shape);
  const pixels = new Float32Array(PEERS[library].interleaved ? interleave(planes, shape.channels) : planes);
  if (url) return { shape, pixels, file: await fetchBytes(url) };
  return { shape, pixels, file: new Uint8Array(), network: buildNetwork(workload) };
}

/** An image in `output` has one plane per channel. */
export async function contender(job: Case, url: string | undefined): Promise<Contender<Float32Array>> {
  const peer = PEERS[job.library];
  const materials = await gather(job, url);
  const call = await peer.prepare(job, materials);
  const first = (await call()).slice();
  const { size, channels } = materials.shape;
  const output = peer.interleaved && job.task !== "forward" ? transpose(first, size * size, channels) : first;
  return { output, sample: samplerOf(call) };
}

export const output = async (job: Case, url: string | undefined) => (await contender(job, url)).output;

/** Milliseconds from the library's import to its first result. The model is already downloaded. */
export async function coldStart(job: Case, url: string | undefined): Promise<number> {
  const materials = await gather(job, url);
  return timeOnce(async () => (await PEERS[job.library].prepare(job, materials))());
}

/** Our logits, and a central difference of the loss along the gradient's sign over what the gradient predicts. */
export async function probe(workload: string, url: string) {
  const { shape, pixels, file } = await gather({ library: "ours", workload }, url);
  const { loadModel } = await import("fgsm-wasm");
  const model = await loadModel(file, { normalize: "none" });
  const imageOf = (data: Float32Array) => ({ data, width: shape.size, height: shape.size });
  const at = (data: Float32Array) => model.gradient(imageOf(data), { label: LABEL });
  const { data: gradient } = await at(pixels);
  // A rise of 0.001 is far above the loss's rounding, and small enough for the network to stay linear.
  const reach = 0.001 / gradient.reduce((sum, slope) => sum + Math.abs(slope), 0);
  const [up, down] = [reach, -reach].map((step) => signStep(pixels, gradient, step, pixels.slice())) as [
    Float32Array,
    Float32Array,
  ];
  const predicted = gradient.reduce((sum, slope, i) => sum + slope * (up[i]! - down[i]!), 0);
  const slopeRatio = ((await at(up)).loss - (await at(down)).loss) / predicted;
  return { logits: (await model.classify(imageOf(pixels))).logits, slopeRatio };
}

/** Bytes of wasm memory after the first attack and after `more` further ones. It never shrinks, so each is a peak. */
export async function memory(job: Case, url: string, more: number): Promise<[number, number]> {
  const memories = new Set<WebAssembly.Memory>();
  const { instantiate } = WebAssembly;
  WebAssembly.instantiate = (async (source: BufferSource, imports: WebAssembly.Imports) => {
    const result = await instantiate(source, imports);
    const { exports } = result instanceof WebAssembly.Instance ? result : result.instance;
    for (const item of Object.values(exports)) if (item instanceof WebAssembly.Memory) memories.add(item);
    return result;
  }) as typeof instantiate;
  const bytes = () => [...memories].reduce((sum, { buffer }) => sum + buffer.byteLength, 0);

  const call = await ours.prepare(job, await gather(job, url));
  await call();
  const first = bytes();
  if (first === 0) throw new Error("No wasm memory was seen");
  await timeOnce(call, more);
  return [first, bytes()];
}
