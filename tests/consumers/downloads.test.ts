// What a page fetches from the package, and what happens when it cannot.
import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { ENTRIES } from "../../scripts/entries.ts";
import type { ServeOptions } from "../support/browser.ts";
import { writePage } from "./page-file.ts";
import { installed, newProject, serveForTest, useBrowser } from "./project.ts";

const newPage = useBrowser();

async function blankPage(options?: ServeOptions) {
  const cdn = await serveForTest(installed, { cors: true });
  const project = newProject();
  writePage(project, "");
  const page = await newPage();
  await page.goto((await serveForTest(project, options)).url);
  /** The chunks fetched so far that hold a wasm build, its glue or a model, without their hashes. */
  const payloads = () =>
    cdn.requests
      .flatMap((path) => path.match(/\/chunks\/((?:core|training|model)-(?!worker).+)-[\w-]{8}\.js/)?.[1] ?? [])
      .sort();
  return { page, dist: `${cdn.url}dist`, payloads };
}

// Scripts go to the page as text, because Vitest rewrites `import()` in a function.
const loadMnist = (page: Page, dist: string, entry: string, options = {}) =>
  page.evaluate(`(async () => {
    const [api, mnist] = await Promise.all([import("${dist}/${entry}.js"), import("${dist}/models/mnist.js")]);
    try {
      const model = await api.loadModel(mnist.default, ${JSON.stringify(options)});
      const { logits } = await model.classify({ data: new Uint8Array(28 * 28), width: 28, height: 28 });
      return { classes: logits.length };
    } catch ({ name, code, message }) {
      return { name, code, message };
    }
  })()`);

test("importing every entry fetches no wasm or model, compiles nothing and starts no worker", async () => {
  const { page, dist, payloads } = await blankPage();
  const touched = await page.evaluate(`(async () => {
    const touched = [];
    for (const name of ["WebAssembly", "Worker", "fetch"]) {
      const value = window[name];
      Object.defineProperty(window, name, { get: () => (touched.push(name), value) });
    }
    await Promise.all(${JSON.stringify(Object.keys(ENTRIES))}.map((entry) => import("${dist}/" + entry + ".js")));
    await new Promise((resolve) => setTimeout(resolve, 300));
    return touched;
  })()`);
  expect(touched).toEqual([]);
  expect(payloads()).toEqual([]);
});

test.each([
  { entry: "index", isolated: false, options: {}, build: ["core-relaxed", "core-relaxed-wasm"] },
  { entry: "index", isolated: true, options: {}, build: ["core-relaxed", "core-relaxed-wasm"] },
  { entry: "worker", isolated: false, options: {}, build: ["core-relaxed-script", "core-relaxed-wasm"] },
  { entry: "worker", isolated: false, options: { threads: 2 }, build: ["core-relaxed-script", "core-relaxed-wasm"] },
  { entry: "worker", isolated: true, options: { threads: 2 }, build: ["core-threads-script", "core-threads-wasm"] },
])(
  "$entry with $options, isolated: $isolated, fetches $build and one model",
  async ({ entry, isolated, options, build }) => {
    const { page, dist, payloads } = await blankPage({ isolated });
    expect(await loadMnist(page, dist, entry, options)).toEqual({ classes: 10 });
    expect(payloads()).toEqual([...build, "model-mnist"]);
  },
);

const CHUNKS = [
  { entry: "index", chunk: "core-relaxed-wasm" },
  { entry: "index", chunk: "model-mnist" },
  { entry: "worker", chunk: "core-relaxed-wasm" },
  { entry: "worker", chunk: "core-relaxed-script" },
];

test.each(CHUNKS)(
  "$entry reports a failed download of $chunk, and works when tried again",
  async ({ entry, chunk }) => {
    const { page, dist } = await blankPage();
    let online = false;
    // Most browsers remember that an import failed, so an address that has failed here goes on failing.
    const failed = new Set<string>();
    await page.route(new RegExp(`/chunks/${chunk}-`), (route) => {
      const url = route.request().url();
      if (!online) failed.add(url);
      return failed.has(url) ? route.abort() : route.continue();
    });
    const failure = { name: "FgsmError", code: "download-failed", message: expect.stringMatching(/again/) };
    expect(await loadMnist(page, dist, entry)).toEqual(failure);
    online = true;
    expect(await loadMnist(page, dist, entry)).toEqual({ classes: 10 });
  },
);
