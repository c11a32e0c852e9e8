import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { pathToFileURL } from "node:url";
import { type LoadOptions, type LoadProgress, loadModel, type ModelSource } from "fgsm-wasm";
import { describe, expect, onTestFinished, test } from "vitest";
import { serve } from "../support/browser-server.ts";
import {
  expectFailure,
  fixture,
  fixturePath,
  forThisTest,
  largestDifference,
  loadFixture,
  pattern,
  seenBy,
} from "./fixtures.ts";

const BYTES = fixture("models/linear.onnx");
const IMAGE = pattern(8, 6, 3);

const load = (source: ModelSource, options: LoadOptions = {}) =>
  forThisTest(loadModel(source, { normalize: "none", ...options }));

async function expectLinear(source: ModelSource, options?: LoadOptions): Promise<void> {
  const [model, reference] = await Promise.all([load(source, options), loadFixture("linear")]);
  expect(await model.classify(IMAGE)).toEqual(await reference.classify(IMAGE));
}

async function answerWith(listener: RequestListener): Promise<string> {
  const server = createServer(listener);
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}/model.onnx`;
}

describe("sources", () => {
  test.each<[string, ModelSource]>([
    ["an ArrayBuffer", new Uint8Array(BYTES).buffer],
    ["a view into a larger buffer", new DataView(new Uint8Array([9, ...BYTES, 9]).buffer, 1, BYTES.length)],
    ["a Blob", new Blob([BYTES])],
    ["a path", fixturePath("models/linear.onnx")],
    ["a file URL", pathToFileURL(fixturePath("models/linear.onnx"))],
    ["a bundled model", { name: "linear", load: async () => BYTES }],
    ["a path with weights beside it", fixturePath("models/split.onnx")],
  ])("a model loads from %s", (_, source) => expectLinear(source));

  test("weights are fetched beside a URL, and progress counts both files", async () => {
    const server = await serve(fixturePath(""));
    onTestFinished(() => server.close());
    const reports: LoadProgress[] = [];
    await expectLinear(`${server.url}models/split.onnx?download=1`, { onProgress: (report) => reports.push(report) });
    expect(server.requests).toEqual(["/models/split.onnx?download=1", "/models/split%201.data"]);
    const [first, second] = [fixture("models/split.onnx").length, fixture("models/split 1.data").length];
    expect(reports[0]).toEqual({ loaded: first, total: first });
    expect(reports.at(-1)).toEqual({ loaded: first + second, total: first + second });
  });

  test("weights can be given, and are asked for by name when they are not", async () => {
    const bytes = fixture("models/split.onnx");
    await expectLinear(bytes, { externalData: { "split 1.data": new Blob([fixture("models/split 1.data")]) } });
    await expectFailure(load(bytes), "invalid-option", /externalData: \{ "split 1.data"/);
  });

  test.each(["../split.dat", "..\\split.dat", "/x/split.dat", "%2e%2e/s.dat", "%2e%2e%2fs.d"])(
    "a weight file named %s is never fetched from outside the model's folder",
    async (name) => {
      const bytes = fixture("models/split.onnx");
      bytes.write(name, bytes.indexOf("split 1.data"));
      const paths: string[] = [];
      const url = await answerWith((request, response) => {
        if (paths.push(request.url!) === 1) response.end(bytes);
        else response.writeHead(404).end();
      });
      await expect(load(new URL("models/split.onnx", url))).rejects.toMatchObject({ name: "FgsmError" });
      expect(paths.filter((path) => !path.startsWith("/models/"))).toEqual([]);
    },
  );

  test("the bytes may be reused as soon as loadModel has been called", async () => {
    const bytes = new Uint8Array(BYTES);
    const checked = expectLinear(bytes);
    bytes.fill(0);
    await checked;
  });

  test("a failed download names the address and can be tried again", async () => {
    let requests = 0;
    const url = await answerWith((_, response) => (requests++ ? response.end(BYTES) : response.writeHead(503).end()));
    await expectFailure(load(url), "download-failed", /model\.onnx \(HTTP 503\)/);
    await expectLinear(url);
  });

  test("a missing file and a broken connection are failed downloads", async () => {
    await expectFailure(load(fixturePath("models/absent.onnx")), "download-failed", /absent\.onnx/);
    const url = await answerWith((_, response) => response.write(BYTES.subarray(0, 9), () => response.destroy()));
    await expectFailure(load(url), "download-failed", /Check the address/);
  });

  test("a download past the limit is refused at its start", async () => {
    const url = await answerWith((_, response) => response.writeHead(200, { "content-length": 2 ** 31 }).write("x"));
    await expectFailure(load(url), "too-large", /2048 MiB is over the limit of 1024 MiB/);
  });

  test("a signal stops a download, with its own reason", async () => {
    const url = await answerWith((_, response) => response.write(BYTES.subarray(0, 9)));
    const stop = new AbortController();
    const reason = new Error("enough");
    await expect(load(url, { signal: stop.signal, onProgress: () => stop.abort(reason) })).rejects.toBe(reason);
    await expect(load(BYTES, { signal: stop.signal })).rejects.toBe(reason);
  });
});

describe("options", () => {
  test.each([
    ["none", [0.2, 0.4, 1]],
    ["signed", [-0.6, -0.2, 1]],
    ["bytes", [51, 102, 255]],
    ["imagenet", [(0.2 - 0.485) / 0.229, (0.4 - 0.456) / 0.224, (1 - 0.406) / 0.225]],
    [{ mean: 0.2, std: [1, 2, 4] }, [0, 0.1, 0.2]],
  ] as const)("normalize %j scales the pixels", async (normalize, expected) => {
    const mirror = await loadFixture("mirror-colour", { inputSize: 1, normalize });
    const seen = await seenBy(mirror, { data: Uint8Array.of(51, 102, 255), width: 1, height: 1 });
    expect(largestDifference(seen, expected)).toBeLessThan(1e-6 * Math.max(1, ...expected));
  });

  test("normalize is never guessed", () =>
    expectFailure(loadModel(BYTES), "normalize-required", /"none".*"imagenet".*"signed".*"bytes".*\{ mean, std \}/));

  test("metadata gives the labels and normalize, and options override it", async () => {
    const bytes = fixture("models/described.onnx");
    const model = await forThisTest(loadModel(bytes));
    const signed = await loadFixture("linear", { normalize: "signed", labels: ["cat", "dog", "owl"] });
    expect(await model.classify(IMAGE)).toEqual(await signed.classify(IMAGE));
    await expectLinear(bytes, { labels: ["0", "1", "2"] });
  });

  test.each([
    ['"version": 2', "unsupported-model", /expected version 1, got 2/],
    ['"version"; 1', "invalid-model", /not valid JSON/],
  ] as const)("metadata with %s is refused", (text, code, message) => {
    const bytes = fixture("models/described.onnx");
    bytes.write(text, bytes.indexOf('"version"'));
    return expectFailure(loadModel(bytes), code, message);
  });

  test("inputSize is a side, [height, width] or { width, height }", async () => {
    const inputOf = async (inputSize: LoadOptions["inputSize"]) =>
      (await loadFixture("mirror-grey", { inputSize })).input;
    expect(await inputOf(4)).toEqual({ width: 4, height: 4, channels: 1 });
    expect(await inputOf([2, 5])).toEqual({ width: 5, height: 2, channels: 1 });
    expect(await inputOf({ width: 5, height: 2 })).toEqual({ width: 5, height: 2, channels: 1 });
  });

  test.each([
    [{ normalize: "ImageNet" }, /normalize: expected "none".*got "ImageNet"/],
    [{ normalize: { mean: 0, std: 0 } }, /normalize.std: expected a number above 0/],
    [{ normalize: { mean: [0, 0], std: 1 } }, /normalize.mean/],
    [{ inputSize: "224" }, /inputSize: expected whole pixels/],
    [{ inputSize: [1, 3, 6, 8] }, /inputSize.*got \[1, 3, 6, 8\]/],
    [{ resize: { crop: 224 } }, /resize.crop/],
    [{ resize: { filter: "nearest" } }, /resize.filter/],
    [{ threads: 0 }, /threads/],
    [{ simd: true }, /simd/],
    [{ signal: {} }, /signal: expected an AbortSignal/],
    [{ onProgress: 1 }, /onProgress/],
  ])("%j is refused", (options, message) =>
    expectFailure(load(BYTES, options as LoadOptions), "invalid-option", message),
  );

  test("a module given in place of its default export is refused", () =>
    expectFailure(load({ default: {} } as never), "invalid-option", /default export/));

  test("a model says which build and how many threads it has", async () => {
    expect(await load(BYTES, { simd: "fixed", threads: 4 })).toMatchObject({ simd: "fixed", threads: 1 });
  });
});
