import { readFileSync } from "node:fs";
import { join } from "node:path";
import { loadModel } from "fgsm-wasm";
import mnist from "fgsm-wasm/models/mnist";
import { expect, test, vi } from "vitest";
import { root, sha256 } from "../../wasm/toolchain/host.ts";

const variant = process.env.FGSM_VARIANT!;

test(`these tests run the ${variant} build and no other`, async () => {
  const instantiate = vi.spyOn(WebAssembly, "instantiate");
  (await loadModel(mnist)).dispose();
  const compiled = instantiate.mock.calls.map(([bytes]) => sha256(Buffer.from(bytes as unknown as Uint8Array)));
  expect(compiled).toEqual([sha256(readFileSync(join(root, "build", variant, "core.wasm")))]);
});
