import { bundledModel } from "../bundled-model.ts";

/** Classifies 32 × 32 colour pictures into CIFAR-10's ten classes. Pass it to `loadModel`, which downloads the weights. */
export default bundledModel("cifar10", () => import("#generated/model-cifar10"));
