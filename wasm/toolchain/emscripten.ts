// Finds or installs Emscripten, CMake and Ninja. docs/building.md lists the routes.
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import which from "which";
import { cache, cached, findProgram, outputOf, pathWith, root, run } from "./host.ts";

const EMSCRIPTEN = "4.0.9";
// conda-forge pairs this Emscripten with Binaryen 117, which lacks a flag that an optimised link passes.
const BINARYEN = "121";

/** The environment in which `emcmake`, `cmake` and `ninja` run. Tests never see it: it brings a Node of its own. */
export function toolchainEnvironment(): NodeJS.ProcessEnv {
  const { folders, variables } = fromPath() ?? fromConda() ?? fromEmsdk();
  // --emit-tsd runs `tsc --outFile`, an option that TypeScript 7 dropped.
  const tsc = join(root, "node_modules/typescript-for-emscripten/bin");
  const PATH = pathWith(tsc, ...folders);
  // With paths relative to the clone, a second clone reuses the first one's objects.
  const ccache = { EM_COMPILER_WRAPPER: "ccache", CCACHE_BASEDIR: resolve(root), CCACHE_NOHASHDIR: "1" };
  return { ...process.env, ...variables, ...(which.sync("ccache", { path: PATH, nothrow: true }) && ccache), PATH };
}

interface Toolchain {
  folders: string[];
  variables?: Record<string, string>;
}

function fromPath(): Toolchain | undefined {
  const emcc = findProgram("emcc");
  if (!emcc || !findProgram("cmake") || !findProgram("ninja")) return undefined;
  return outputOf(emcc, ["-dumpversion"]).trim() === EMSCRIPTEN ? { folders: [] } : undefined;
}

function fromConda(): Toolchain | undefined {
  const name = `emscripten-${EMSCRIPTEN}`;
  const conda = findProgram("micromamba", "mamba", "conda");
  if (!conda && !existsSync(join(cache, name))) return undefined;
  const create = (packages: string[]) => (prefix: string) =>
    run(conda ?? "conda", [
      "create",
      "-y",
      "-q",
      "-p",
      prefix,
      "--override-channels",
      "-c",
      "conda-forge",
      ...packages,
    ]);
  const emscripten = cached(name, create([`emscripten=${EMSCRIPTEN}`, "cmake=4", "ninja=1", "ccache"]));
  const binaryen = cached(`binaryen-${BINARYEN}`, create([`binaryen=${BINARYEN}`]));
  return {
    folders: [join(emscripten, "bin")],
    variables: { EM_BINARYEN_ROOT: binaryen, LDFLAGS: "-Wno-version-check" },
  };
}

function fromEmsdk(): Toolchain {
  if (!["git", "python3", "cmake", "ninja"].every((name) => findProgram(name))) {
    throw new Error(
      `Building needs Emscripten ${EMSCRIPTEN}. Install micromamba and run this again: it gets the rest.`,
    );
  }
  const emsdk = cached(`emsdk-${EMSCRIPTEN}`, (folder) => {
    run("git", ["clone", "--depth=1", `--branch=${EMSCRIPTEN}`, "https://github.com/emscripten-core/emsdk", folder]);
    for (const step of ["install", "activate"]) run("python3", [join(folder, "emsdk.py"), step, EMSCRIPTEN]);
  });
  return { folders: [join(emsdk, "upstream/emscripten")] };
}
