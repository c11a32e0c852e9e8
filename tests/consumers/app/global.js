import { attack, fetchPhoto } from "./attack.js";
import { report } from "./report.js";

async function useGlobal(photo) {
  const { fgsmWasm } = window;
  await customElements.whenDefined("fgsm-demo");
  return {
    main: await attack(fgsmWasm, fgsmWasm.models.imagenet, photo),
    worker: await attack(await fgsmWasm.import("worker"), fgsmWasm.models.imagenet, photo),
  };
}

report(fetchPhoto().then(useGlobal));
