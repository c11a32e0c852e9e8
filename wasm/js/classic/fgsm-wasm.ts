// The global `fgsmWasm`. Every call returns a promise anyway, so it can fetch the ES modules when first made.
import type * as Api from "../index.ts";
import type { BundledModel } from "../types.ts";
import { importEntry } from "./import-entry.ts";

declare const MODEL_NAMES: string[];

const api = () => importEntry<typeof Api>("index");

export const loadModel: typeof Api.loadModel = async (...args) => (await api()).loadModel(...args);
export const decodeImage: typeof Api.decodeImage = async (...args) => (await api()).decodeImage(...args);
export const encodePng: typeof Api.encodePng = async (...args) => (await api()).encodePng(...args);

const model = (name: string): BundledModel => ({
  name,
  load: async () => (await importEntry<{ default: BundledModel }>(`models/${name}`)).default.load(),
});

export const models = Object.fromEntries(MODEL_NAMES.map((name) => [name, model(name)]));

export { importEntry as import };
