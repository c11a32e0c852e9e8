// Runs CMake for one variant, in build/<variant>/.
import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { toolchainEnvironment } from "./emscripten.ts";
import { root, run, writeIfChanged } from "./host.ts";
import { sourceOptions } from "./sources.ts";

export const VARIANTS = ["fixed", "relaxed", "threads", "sanitize"] as const;
export const TARGETS = ["core", "training"] as const;
export type Variant = (typeof VARIANTS)[number];
export type Target = (typeof TARGETS)[number];

export const targetsOf = (variant: Variant): Target[] => (variant === "threads" ? ["core"] : [...TARGETS]);

export const buildFolder = (variant: Variant): string => join(root, "build", variant);

export interface CompileOptions {
  /** Skips the optimising link and keeps function names. */
  quickLink: boolean;
  targets: Target[];
}

export function compile(variant: Variant, { quickLink, targets }: CompileOptions): void {
  const env = toolchainEnvironment();
  const folder = buildFolder(variant);
  const options = [
    ...["-S", root, "-B", folder, "-G", "Ninja", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON"],
    `-DFGSM_VARIANT=${variant}`,
    `-DFGSM_QUICK_LINK=${quickLink ? "ON" : "OFF"}`,
    ...sourceOptions(),
  ];
  // Ninja runs CMake again when its files change, so only new options or another toolchain need this step.
  const stamp = join(folder, "options.json");
  const wanted = JSON.stringify([options, env.EM_BINARYEN_ROOT]);
  if (!existsSync(stamp) || readFileSync(stamp, "utf8") !== wanted) {
    rmSync(join(folder, "CMakeCache.txt"), { force: true });
    run("emcmake", ["cmake", "--log-level=WARNING", ...options], { env });
    writeIfChanged(stamp, wanted);
  }
  run("ninja", ["-C", folder, "--quiet", ...targets], { env });
}
