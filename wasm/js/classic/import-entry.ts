import { importChunk } from "../runtime/chunk.ts";

// Read at once: `currentScript` is gone when the script has run, and a relative import would not follow it to a CDN.
const script = (document.currentScript as HTMLScriptElement).src;

/** Imports one of the package's ES modules, such as "worker" or "models/mnist", from beside this classic script. */
export function importEntry<Module>(entry: string): Promise<Module> {
  const url = new URL(`../${entry}.js`, script).href;
  return importChunk(`fgsm-wasm's ${entry}.js`, () => import(/* @vite-ignore */ url));
}
