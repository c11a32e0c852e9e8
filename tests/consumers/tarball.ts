// Packs the built package and installs it, as a user would, in a folder outside the checkout.
import { mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { TestProject } from "vitest/node";
import { outputOf } from "../../wasm/toolchain/host.ts";
import { userEnvironment } from "./user.ts";

declare module "vitest" {
  interface ProvidedContext {
    tarball: string;
    /** Holds node_modules/fgsm-wasm and nothing else of ours. */
    consumer: string;
  }
}

export default function setup({ provide }: TestProject): () => void {
  const consumer = realpathSync(mkdtempSync(join(tmpdir(), "fgsm-wasm-consumer-")));
  const [{ filename }] = JSON.parse(
    outputOf("npm", ["pack", "--ignore-scripts", "--json", "--pack-destination", consumer]),
  );
  const tarball = join(consumer, filename);
  writeFileSync(join(consumer, "package.json"), JSON.stringify({ private: true, type: "module" }));
  outputOf("npm", ["install", "--offline", "--no-audit", tarball], { cwd: consumer, env: userEnvironment });
  provide("tarball", tarball);
  provide("consumer", consumer);
  return () => rmSync(consumer, { recursive: true, force: true });
}
