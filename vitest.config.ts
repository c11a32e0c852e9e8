import { defineConfig, type TestProjectInlineConfiguration } from "vitest/config";
import { scriptImport } from "./scripts/script-import.ts";

const NUMERIC = ["tests/{core,attacks,training,models}/**/*.test.ts", "tests/api/*.test.ts"];
const TARBALL = "tests/consumers/tarball.ts";

/** Node 20 has relaxed SIMD behind a flag; later versions have it on. */
const RELAXED_SIMD = process.versions.node.startsWith("20.") ? ["--experimental-wasm-relaxed-simd"] : [];

type Options = NonNullable<TestProjectInlineConfiguration["test"]>;

const project = (name: string, test: Options) => ({ extends: true as const, test: { name, ...test } });

/** Runs `include` on one wasm build, and variant.test.ts to prove it. `replaces` names the builds it stands in for. */
const onBuild = (variant: string, include: string[], test: Options, replaces?: string) =>
  project(variant, {
    include: [...include, "tests/support/variant.test.ts"],
    env: { FGSM_VARIANT: variant },
    alias: replaces ? [{ find: new RegExp(`^(#generated/\\w+)-(?:${replaces})`), replacement: `$1-${variant}` }] : [],
    ...test,
  });

export default defineConfig({
  plugins: [scriptImport()],
  resolve: { tsconfigPaths: true },
  test: {
    testTimeout: 120_000,
    hookTimeout: 180_000,
    // Megabytes of base64 need no transform.
    server: { deps: { external: [/build\/generated\//] } },
    projects: [
      // On Node 20 the library has to fall back to fixed SIMD by itself.
      onBuild("fixed", NUMERIC, {}, RELAXED_SIMD.length > 0 ? undefined : "relaxed"),
      onBuild("relaxed", NUMERIC, { execArgv: RELAXED_SIMD }),
      project("page", { include: ["tests/{page,api/browser}/**/*.test.ts"] }),
      project("package", { include: ["tests/consumers/*.test.ts"], globalSetup: TARBALL }),
      // .ci/run alone runs the last two.
      onBuild("sanitize", ["tests/core/**/*propert*.test.ts"], { testTimeout: 900_000 }, "fixed|relaxed"),
      project("package-slow", {
        include: ["tests/consumers/slow/*.test.ts"],
        globalSetup: TARBALL,
        testTimeout: 900_000,
      }),
    ],
  },
});
