import { callback } from "../checks.ts";
import { describe, FgsmError, invalidOption } from "../errors.ts";
import { isFile, locate, readFile } from "../files/read.ts";
import type { BundledModel, FileSource, LoadOptions, ModelSource, ResizeOptions } from "../types.ts";
import { labelsFromJson, readLabels } from "./labels.ts";
import { parseMetadata } from "./metadata.ts";
import { resolveInputSize, resolveNormalize, resolveResize } from "./preprocessing.ts";

/** `kMaxFileBytes` of wasm/onnx/import.h, for a model and its weight files together. */
const MAX_BYTES = 2 ** 30;

/** A model's files and settings as plain data, which wasm/bindings/model_file.h reads. */
export interface ModelFile {
  bytes: Uint8Array;
  externalData: { name: string; bytes: Uint8Array }[];
  labels?: string[];
  normalize: { mean: number[]; std: number[] };
  resize: Required<ResizeOptions>;
  inputSize: { width: number; height: number };
}

export interface Summary {
  metadata: string;
  externalFiles: string[];
}

/** Reads a file's `Summary`, wherever the wasm runs. */
export type Summarise = (bytes: Uint8Array) => Summary | Promise<Summary>;

const isBundled = (source: unknown): source is BundledModel => typeof (source as BundledModel)?.load === "function";

function weightFile(name: string, model: URL | undefined, { externalData = {} }: LoadOptions): FileSource {
  const parts = name.split(/[/\\]/);
  // A file that the user picked has lost its folder.
  const key = [name, parts.at(-1) as string].find((each) => Object.hasOwn(externalData, each));
  if (key !== undefined) return externalData[key] as FileSource;
  if (!model?.pathname.startsWith("/")) {
    const remedy = `Pass it as externalData: { ${describe(name)}: file }, or load the model by URL or path`;
    throw new FgsmError("invalid-option", `The model keeps weights in a separate file, ${describe(name)}. ${remedy}.`);
  }
  // The reader has refused absolute names and "..". Escaping keeps the rest from being read as a scheme or a query.
  return new URL(`./${parts.map(encodeURIComponent).join("/")}`, model);
}

/** Reads everything that `source` and `options` point to, and checks the options. */
export async function readModelFile(
  source: ModelSource,
  options: LoadOptions,
  summarise: Summarise,
): Promise<ModelFile> {
  const { signal, onProgress } = options;
  if (!isBundled(source) && !isFile(source)) {
    throw invalidOption(
      "loadModel",
      "a bundled model (its module's default export), ONNX bytes, a Blob or a URL",
      source,
    );
  }
  callback("onProgress", onProgress);
  const inputSize = resolveInputSize(options.inputSize);
  let done = 0;
  async function read(file: FileSource, name: string): Promise<Uint8Array> {
    const bytes = await readFile(file, {
      name,
      signal,
      limit: MAX_BYTES - done,
      onProgress: ({ loaded, total }) => onProgress?.({ loaded: done + loaded, total: total && done + total }),
    });
    done += bytes.length;
    return bytes;
  }

  const [bytes, labels] = await Promise.all([
    isBundled(source) ? source.load().then((file) => read(file, "model")) : read(source, "model"),
    options.labels === undefined ? undefined : readLabels(options.labels, signal),
  ]);
  const summary = await summarise(bytes);
  const metadata = parseMetadata(summary.metadata);
  const normalize = resolveNormalize(options.normalize ?? metadata.normalize);
  const resize = resolveResize(options.resize, metadata.resize);
  const externalData: ModelFile["externalData"] = [];
  for (const name of summary.externalFiles) {
    const file = weightFile(name, locate(source), options);
    externalData.push({ name, bytes: await read(file, `weight file ${describe(name)}`) });
  }
  onProgress?.({ loaded: done, total: done });
  signal?.throwIfAborted();
  const names = labels ?? (metadata.labels ? labelsFromJson(metadata.labels) : undefined);
  return { bytes, externalData, labels: names, normalize, resize, inputSize };
}
