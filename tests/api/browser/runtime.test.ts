import { readFileSync } from "node:fs";
import type { LoadOptions } from "fgsm-wasm";
import type { Page } from "playwright-core";
import { describe, expect, test } from "vitest";
import { largestDifference } from "../fixtures.ts";
import { ENTRIES, useSite } from "./site.ts";

const open = useSite();
const MNIST = readFileSync(new URL("../../../models/mnist/model.onnx", import.meta.url));
const POLICY = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'";

const buildsIn = (requests: string[]) => [
  ...new Set(requests.flatMap((path) => /core-([a-z]+)/.exec(path)?.[1] ?? [])),
];

describe.each(ENTRIES)("the %s entry", (entry) => {
  async function run(page: Page, options: LoadOptions = {}) {
    await page.route("**/mnist.onnx", (route) => route.fulfill({ body: MNIST }));
    return page.evaluate(
      async ({ entry, options }) => {
        try {
          const model = await entries[entry].loadModel("mnist.onnx", options);
          const { data } = await model.gradient("images/grey.jpg", { label: 3 });
          model.dispose();
          return { simd: model.simd, threads: model.threads, gradient: [...data] };
        } catch (error) {
          return { failure: `${(error as { code: string }).code} ${error}` };
        }
      },
      { entry, options: options as object },
    );
  }

  test.each(["relaxed", "fixed"] as const)("downloads the %s build alone, under a strict policy", async (simd) => {
    const { page, requests } = await open({ csp: `${POLICY}; worker-src blob:` });
    expect(await run(page, simd === "fixed" ? { simd } : { threads: 2 })).toMatchObject({ simd, threads: 1 });
    expect(buildsIn(requests)).toEqual([simd]);
  });

  test("two threads on an isolated page give the gradient of one", async () => {
    const { page, requests } = await open({ isolated: true, csp: `${POLICY}; worker-src blob:` });
    await page.evaluate(() => Object.defineProperty(navigator, "hardwareConcurrency", { value: 2 }));
    const two = await run(page, { threads: 64 });
    expect(two).toMatchObject({ simd: "relaxed", threads: 2 });
    expect(buildsIn(requests)).toEqual(["threads"]);
    const one = await run(page);
    expect(one.threads).toBe(1);
    expect(largestDifference(two.gradient!, one.gradient!)).toBeLessThan(1e-5 * Math.max(...one.gradient!));
  });

  test("a policy without wasm-unsafe-eval is named", async () => {
    const { page } = await open({ csp: "script-src 'self'; worker-src blob:" });
    expect((await run(page)).failure).toMatch(/^unsupported-platform .*'wasm-unsafe-eval'/);
  });

  test("a policy without workers is named when threads are asked for", async () => {
    const { page } = await open({ isolated: true, csp: POLICY });
    await page.evaluate(() => Object.defineProperty(navigator, "hardwareConcurrency", { value: 2 }));
    expect((await run(page, { threads: 2 })).failure).toMatch(/^unsupported-platform .*worker-src blob:/);
  });
});
