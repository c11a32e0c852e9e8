import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { type LoadOptions, loadModel } from "fgsm-wasm";
import { relativeError } from "../support/numbers.ts";

/** What reference.py writes. The arrays are float32 in base64. */
interface Reference {
  options: LoadOptions;
  width: number;
  height: number;
  label: number;
  image: string;
  logits: string;
  gradient: string;
}

const floats = (base64: string) => new Float32Array(Uint8Array.from(Buffer.from(base64, "base64")).buffer);

/** The exports in a folder, without their extension. */
export const exportsIn = (folder: string) =>
  readdirSync(folder)
    .filter((file) => file.endsWith(".json"))
    .map((file) => file.slice(0, -".json".length));

/** Relative L2 errors against the framework that wrote the file. */
export async function compare(folder: string, name: string): Promise<{ logits: number; gradient: number }> {
  const reference: Reference = JSON.parse(readFileSync(join(folder, `${name}.json`), "utf8"));
  const image = { data: floats(reference.image), width: reference.width, height: reference.height };
  const model = await loadModel(join(folder, `${name}.onnx`), reference.options);
  try {
    const { logits } = await model.classify(image);
    const { data } = await model.gradient(image, { label: reference.label });
    return {
      logits: relativeError(logits, floats(reference.logits)),
      gradient: relativeError(data, floats(reference.gradient)),
    };
  } finally {
    model.dispose();
  }
}
