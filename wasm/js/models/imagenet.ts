import { bundledModel } from "../bundled-model.ts";

/** Classifies photos into ImageNet's 1,000 classes. Pass it to `loadModel`, which downloads the weights. */
export default bundledModel("imagenet", () => import("#generated/model-imagenet"));
