import { bundledModel } from "../bundled-model.ts";

/** Classifies handwritten digits, 28 × 28 and grey. Pass it to `loadModel`, which downloads the weights. */
export default bundledModel("mnist", () => import("#generated/model-mnist"));
