// `import text from "./module.ts?script"` gives that module and its imports as the text of one classic script. A worker
// made from such text starts where a worker file cannot: after any bundler, from another origin, and from file://.
import { build, type Plugin, type Rolldown } from "vite";
import { root } from "../wasm/toolchain/host.ts";

const SUFFIX = "?script";

/** Keeps wasm and models out of the script: whoever starts the worker downloads them once and posts them. */
const withoutChunks: Plugin = {
  name: "without-chunks",
  enforce: "pre",
  resolveId: (id) => (/^#generated\/(core|training|model)-/.test(id) ? "\0no-chunk" : undefined),
  load: (id) => (id === "\0no-chunk" ? "export {};" : undefined),
};

export const scriptImport = (): Plugin => ({
  name: "script-import",
  enforce: "pre",
  async load(id) {
    if (!id.endsWith(SUFFIX)) return undefined;
    const [{ output }] = (await build({
      root,
      configFile: false,
      logLevel: "warn",
      plugins: [withoutChunks, scriptImport()],
      resolve: { tsconfigPaths: true },
      build: { write: false, lib: { entry: id.slice(0, -SUFFIX.length), formats: ["iife"], name: "script" } },
    })) as [Rolldown.RolldownOutput];
    return { code: `export default ${JSON.stringify(output[0].code)};`, moduleType: "js" };
  },
});
