import { loadModel, type Model } from "fgsm-wasm";

/** The digit classifier that attacks.py trains. */
export const loadSmallModel = (): Promise<Model> => loadModel(new URL("small.onnx", import.meta.url));
