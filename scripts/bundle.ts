// Writes dist/: the ES modules, the classic scripts, the types, the README's sample photo and the licences.
import { copyFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build, type InlineConfig } from "vite";
import { root, run, writeIfChanged } from "../wasm/toolchain/host.ts";
import { ENTRIES, MODELS } from "./entries.ts";
import { notices } from "./notices.ts";
import { scriptImport } from "./script-import.ts";

const NOTICES = "THIRD-PARTY-NOTICES.md";
const shared: InlineConfig = { root, configFile: false, logLevel: "warn", resolve: { tsconfigPaths: true } };

async function bundleModules(): Promise<void> {
  await build({
    ...shared,
    plugins: [scriptImport()],
    build: {
      lib: { entry: ENTRIES, formats: ["es"] },
      license: { fileName: NOTICES },
      reportCompressedSize: false,
      rolldownOptions: {
        // With the group below, index.js holds the code that it shares, so it loads in one request instead of two rounds.
        preserveEntrySignatures: "allow-extension",
        checks: { bundlerTimings: false },
        output: {
          chunkFileNames: "chunks/[name]-[hash].js",
          codeSplitting: { groups: [{ name: "index", test: /wasm[\\/]js[\\/]index\.ts$/ }] },
          minify: true,
          // These keep a user's bundler away from imports whose address is only known at run time.
          comments: { annotation: true },
        },
      },
    },
  });
}

async function bundleClassicScript(fileName: string): Promise<void> {
  await build({
    ...shared,
    define: { MODEL_NAMES: JSON.stringify(MODELS) },
    build: {
      outDir: "dist/classic",
      emptyOutDir: false,
      lib: {
        entry: `wasm/js/classic/${fileName}.ts`,
        formats: ["iife"],
        name: "fgsmWasm",
        fileName: () => `${fileName}.js`,
      },
    },
  });
}

function emitTypes(): void {
  const config = join(root, "build/tsconfig.types.json");
  const compilerOptions = {
    noEmit: false,
    declaration: true,
    emitDeclarationOnly: true,
    stripInternal: true,
    rootDir: "..",
    outDir: "../dist/types",
  };
  const files = [...Object.values(ENTRIES), "scripts/script-import-types.d.ts"].map((path) => `../${path}`);
  writeIfChanged(config, JSON.stringify({ extends: "../tsconfig.json", compilerOptions, files, include: [] }));
  run(process.execPath, ["node_modules/typescript/bin/tsc", "--project", config, "--noCheck"]);
}

export async function bundle(): Promise<void> {
  await bundleModules();
  for (const name of ["fgsm-wasm", "embed"]) await bundleClassicScript(name);
  emitTypes();
  copyFileSync(join(root, "models/samples/photos/espresso.jpg"), join(root, "dist/sample.jpg"));
  const path = join(root, "dist", NOTICES);
  writeFileSync(path, notices(path));
}
