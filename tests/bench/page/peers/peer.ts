import type { Simd } from "fgsm-wasm";
import type { Network, Shape } from "../../workloads/network.ts";

export interface Case {
  library: "ours" | "onnxruntime" | "tensorflow" | "litert";
  /** "step" is the forward pass, the input gradient and the sign step. Our "attack" also classifies its result. */
  task: "forward" | "step" | "attack";
  workload: string;
  threads?: number;
  simd?: Simd;
}

/** All that is at hand before a library is imported. */
export interface Materials {
  shape: Shape;
  /** In the peer's layout. */
  pixels: Float32Array<ArrayBuffer>;
  file: Uint8Array;
  network?: Network;
}

export interface Peer {
  /** Whether its images have their channels interleaved or one plane each. */
  interleaved: boolean;
  /** Imports the library and loads the model. The call that it gives returns the logits or the stepped image. */
  prepare(job: Case, materials: Materials): Promise<() => Float32Array | Promise<Float32Array>>;
}

export const PEER_FILES = "/tests/bench/node_modules";

export async function fetchBytes(url: string): Promise<Uint8Array<ArrayBuffer>> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url}: ${response.status}`);
  return response.bytes();
}
