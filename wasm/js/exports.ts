// What `fgsm-wasm` and `fgsm-wasm/worker` have in common.
export { transfer } from "./attacks/transfer.ts";
export type * from "./attacks/types.ts";
export { type ErrorCode, FgsmError } from "./errors.ts";
export { type Image, type ImageSize, type ImageSource, type Pixels, type Resolution, toRgba } from "./images/image.ts";
export type { ClassScore, Prediction } from "./prediction.ts";
export type * from "./types.ts";
