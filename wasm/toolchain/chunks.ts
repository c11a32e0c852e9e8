// Turns compiled wasm and model files into the modules behind `#generated/*`. Bytes held in a lazily imported
// module leave a bundler no file to find, copy or lose.
import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { minifySync } from "vite";
import { buildFolder, type Target, targetsOf, VARIANTS, type Variant } from "./compile.ts";
import { root, writeIfChanged } from "./host.ts";

function writeChunk(name: string, code: string, types: string): void {
  const path = join(root, "build/generated", name);
  writeIfChanged(`${path}.js`, code);
  writeIfChanged(`${path}.d.ts`, types);
}

const isNewer = (path: string, than: string) => existsSync(path) && statSync(path).ctimeMs > statSync(than).ctimeMs;

const packed = (path: string) => JSON.stringify(gzipSync(readFileSync(path), { level: 9 }).toString("base64"));

/** Bundlers follow `new URL(…, import.meta.url)` even where it never runs, and classic scripts have no `import.meta`. */
function portableGlue(path: string): string {
  return readFileSync(path, "utf8")
    .replace(/new URL\((["'][\w.]+["']), ?import\.meta\.url\)(\.href)?/g, "$1")
    .replaceAll("import.meta.url", '""')
    .replace(/export default (\w+);?/, "var createModule = $1;");
}

const outputPath = (variant: Variant, target: Target, extension: string) =>
  join(buildFolder(variant), `${target}.${extension}`);

function glueTypes(variant: Variant, target: Target): string {
  const own = [outputPath(variant, target, "d.ts"), outputPath("fixed", target, "d.ts")].find(existsSync);
  return readFileSync(own ?? outputPath("fixed", "core", "d.ts"), "utf8").replace(
    "export default function MainModuleFactory",
    "export function createModule",
  );
}

/** A development build leaves variants out. Fixed SIMD runs wherever relaxed SIMD does. */
function unbuilt(variant: Variant, target: Target, suffix: string): string {
  if (variant === "relaxed") return `export * from "./${target}-fixed${suffix}.js";\n`;
  const message = `${target}-${variant} is not built: run npm run build:dev -- ${variant} ${target}`;
  return `throw new Error("${message}");\nexport let createModule, script, wasm;\n`;
}

/** Three chunks for each build: the glue as a module, the glue as text for workers, and the wasm. */
function writeBuild(variant: Variant, target: Target): void {
  const wasm = outputPath(variant, target, "wasm");
  const glue = existsSync(wasm) && portableGlue(outputPath(variant, target, "mjs"));
  const write = (suffix: string, code: string | false, types: string) =>
    writeChunk(`${target}-${variant}${suffix}`, code || unbuilt(variant, target, suffix), types);
  write("", glue && `${glue}\nexport { createModule };\n`, glueTypes(variant, target));
  write(
    "-script",
    glue && `export const script = ${JSON.stringify(minifySync("glue.js", glue).code)};\n`,
    "/** A classic script that defines `createModule`. */\nexport const script: string;\n",
  );
  write(
    "-wasm",
    glue && `export const wasm = ${packed(wasm)};\n`,
    "/** The module's bytes, as gzip in base64. */\nexport const wasm: string;\n",
  );
}

export function writeWasmChunks(): void {
  for (const variant of VARIANTS) {
    for (const target of targetsOf(variant)) writeBuild(variant, target);
  }
}

export function writeModelChunk(name: string): void {
  const file = join(root, "models", name, "model.onnx");
  const types = "/** The ONNX file, as gzip in base64. */\nexport const onnx: string;\n";
  // Compressing megabytes is the slowest step of a build that has nothing else to do.
  if (isNewer(join(root, `build/generated/model-${name}.js`), file)) return;
  writeChunk(`model-${name}`, `export const onnx = ${packed(file)};\n`, types);
}
