// The test page's script.
import * as main from "fgsm-wasm";
import * as worker from "fgsm-wasm/worker";

declare global {
  var entries: { main: typeof main; worker: typeof worker };
}

globalThis.entries = { main, worker };
