import { describe, FgsmError } from "../errors.ts";
import type { Normalize, ResizeOptions } from "../types.ts";

/** The JSON that a model keeps under the key `fgsm-wasm` of its `metadata_props`. */
export interface Metadata {
  version: 1;
  labels?: string[];
  normalize?: Normalize;
  resize?: ResizeOptions;
}

export function parseMetadata(text: string): Metadata {
  if (text === "") return { version: 1 };
  let metadata: Metadata | null;
  try {
    metadata = JSON.parse(text);
  } catch (cause) {
    const message = 'The model\'s "fgsm-wasm" metadata is not valid JSON. Mend or remove that entry.';
    throw new FgsmError("invalid-model", message, { cause });
  }
  if (metadata?.version === 1) return metadata;
  const problem = `The model's "fgsm-wasm" metadata: expected version 1, got ${describe(metadata?.version)}`;
  throw new FgsmError("unsupported-model", `${problem}. Update fgsm-wasm, or mend or remove that entry.`);
}
