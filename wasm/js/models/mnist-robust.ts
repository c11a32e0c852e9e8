import { bundledModel } from "../bundled-model.ts";

/** A digit classifier that was trained against attacks. Pass it to `loadModel`, which downloads the weights. */
export default bundledModel("mnist-robust", () => import("#generated/model-mnist-robust"));
