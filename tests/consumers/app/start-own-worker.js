import { fetchPhoto } from "./attack.js";
import { report } from "./report.js";

async function attackInWorker() {
  const worker = new Worker(new URL("./own-worker.js", import.meta.url), { type: "module" });
  worker.postMessage(await fetchPhoto());
  return new Promise((resolve, reject) => {
    worker.onmessage = ({ data }) => resolve(data);
    worker.onerror = ({ message }) => reject(message);
  });
}

report(attackInWorker());
