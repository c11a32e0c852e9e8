// A seeded taste of what fuzz/ does at length, on the wasm build itself.
import { readFileSync } from "node:fs";
import fc from "fast-check";
import { FgsmError, loadModel } from "fgsm-wasm";
import { expect, test } from "vitest";

test.each(["lenet.traced-11", "rarities.traced", "keras_blocks.export"])(
  "%s with a few bytes changed either works or gives a typed error",
  async (name) => {
    const file = readFileSync(new URL(`../fixtures/exports/${name}.onnx`, import.meta.url));
    const change = fc.tuple(fc.noBias(fc.nat(file.length - 1)), fc.nat(255));
    const outcomes = new Set<string>();
    const property = fc.asyncProperty(fc.array(change, { minLength: 1, maxLength: 3 }), async (changes) => {
      const bytes = Uint8Array.from(file);
      for (const [place, value] of changes) bytes[place] = value;
      try {
        const inputSize = name.startsWith("lenet") ? ([16, 20] as const) : undefined;
        const model = await loadModel(bytes, { normalize: "none", inputSize });
        await model.gradient({ data: new Uint8Array(4).fill(99), width: 2, height: 2 }).finally(() => model.dispose());
        outcomes.add("works");
      } catch (error) {
        expect(error).toBeInstanceOf(FgsmError);
        outcomes.add((error as FgsmError).code);
      }
    });
    await fc.assert(property, { seed: 1, numRuns: 150 });
    expect([...outcomes]).toEqual(expect.arrayContaining(["works", "invalid-model"]));
  },
);
