import type * as TensorFlow from "@tensorflow/tfjs";
import type * as WasmBackEnd from "@tensorflow/tfjs-backend-wasm";
import { PEER_FILES } from "./peer.ts";

declare const tf: typeof TensorFlow & { wasm: typeof WasmBackEnd };

function loadScript(src: string): Promise<unknown> {
  return new Promise((resolve, reject) => {
    const script = document.head.appendChild(document.createElement("script"));
    script.onload = resolve;
    script.onerror = () => reject(new Error(`${src} did not load`));
    script.src = src;
  });
}

/** Starts TensorFlow.js on one thread, from its published scripts. */
export async function loadTensorFlow(backEnd: "wasm" | "cpu" = "wasm"): Promise<typeof TensorFlow> {
  await loadScript(`${PEER_FILES}/@tensorflow/tfjs/dist/tf.es2017.min.js`);
  tf.enableProdMode();
  if (backEnd === "wasm") {
    const folder = `${PEER_FILES}/@tensorflow/tfjs-backend-wasm/dist/`;
    await loadScript(`${folder}tf-backend-wasm.es2017.min.js`);
    tf.wasm.setWasmPaths(folder);
    tf.wasm.setThreadsCount(1);
  }
  if (!(await tf.setBackend(backEnd))) throw new Error(`TensorFlow.js's ${backEnd} back end did not start`);
  return tf;
}
