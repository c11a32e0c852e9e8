// Gathers the licences of everything that the package holds and did not write.
import { readFileSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import which from "which";
import { buildFolder } from "../wasm/toolchain/compile.ts";
import { toolchainEnvironment } from "../wasm/toolchain/emscripten.ts";
import { root } from "../wasm/toolchain/host.ts";
import { MODELS } from "./entries.ts";

const read = (...path: string[]) => readFileSync(join(...path), "utf8").trim();

/** Where CMake took a library from: the folder that it was given, or else its own download. */
function sourceFolder(library: string): string {
  const given = new RegExp(`^FETCHCONTENT_SOURCE_DIR_${library}:\\w+=(.+)$`, "im");
  const folder = buildFolder("fixed");
  return read(folder, "CMakeCache.txt").match(given)?.[1] ?? join(folder, "_deps", `${library.toLowerCase()}-src`);
}

function linkedCode(): [title: string, text: string][] {
  const emscripten = dirname(realpathSync(which.sync("emcc", { path: toolchainEnvironment().PATH })));
  return [
    ...["XNNPACK", "pthreadpool", "FXdiv"].map((name): [string, string] => [name, read(sourceFolder(name), "LICENSE")]),
    ["protozero", read(sourceFolder("protozero"), "LICENSE.md")],
    ["protozero's varint code, from Folly", read(sourceFolder("protozero"), "LICENSE.from_folly")],
    ["Emscripten", read(emscripten, "LICENSE")],
    ["musl", read(emscripten, "system/lib/libc/musl/COPYRIGHT")],
    ["LLVM: libc++, libc++abi, libunwind and compiler-rt", read(emscripten, "system/lib/libcxx/LICENSE.TXT")],
  ];
}

const demoted = (markdown: string) => markdown.replace(/^(#+) /gm, "##$1 ");

/** `bundledLicences` is the file in which Vite listed the npm packages that it bundled. */
export const notices = (bundledLicences: string): string =>
  [
    "# Third-party notices",
    "## Models and samples",
    "The package's `sample.jpg` is `espresso.jpg`, by Rachel Michetti, under CC0 1.0.",
    "The Apache License 2.0, which the cards refer to, is printed in full under LLVM below.",
    ...[...MODELS, "samples"].map((name) => demoted(read(root, "models", name, "README.md"))),
    "## Code linked into the WebAssembly",
    ...linkedCode().map(([title, text]) => `### ${title}\n\n\`\`\`text\n${text}\n\`\`\``),
    "## Code bundled into the JavaScript",
    `${read(bundledLicences)
      .replace(/^[\s\S]*?(?=^## |$(?![\s\S]))/m, "")
      .replace(/^## /gm, "### ")}\n`,
  ].join("\n\n");
