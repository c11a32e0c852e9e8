// Somebody else's page, with the built embed loaded from a second origin.
import { copyFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { decodeImage, encodePng } from "fgsm-wasm";
import type { Browser, Page } from "playwright-core";
import { afterAll, beforeAll } from "vitest";
import mnistIndex from "../../models/samples/mnist.json";
import { cutSheet } from "../../models/samples/sheet.ts";
import { root } from "../../wasm/toolchain/host.ts";
import { launchBrowser, type Server, serve } from "../support/browser.ts";
import { photoPath } from "./fake-camera.ts";
import { type Visit, visit } from "./lab-page.ts";
import { installProbes } from "./probes.ts";

/** What a listener on the document was told. */
export interface Heard {
  id: string;
  /** Of a result. */
  outcome?: { before: string; after: string; success: boolean; method: string; levels: number; width: number };
  /** Of an error. */
  failure?: { code?: string; message: string };
}

declare const heard: Heard[];

const listen = (page: Page) =>
  page.addInitScript(() => {
    Object.assign(window, { heard: [] });
    document.addEventListener("fgsm-result", ({ target, detail: { before, after, success, method, ...rest } }) => {
      const sizes = { levels: Math.round(255 * rest.distance.linf), width: rest.image.width };
      const outcome = { before: before.label, after: after.label, success, method, ...sizes };
      heard.push({ id: (target as Element).id, outcome });
    });
    document.addEventListener("fgsm-error", ({ target, detail }) => {
      heard.push({
        id: (target as Element).id,
        failure: { code: Reflect.get(detail, "code"), message: detail.message },
      });
    });
  });

export class HostPage {
  constructor(readonly page: Page) {}

  demo = (id = "demo") => this.page.locator(`#${id}`);
  button = (name: string) => this.demo().getByRole("button", { name, exact: true });
  heard = () => this.page.evaluate(() => heard);

  /** The demo's last event, once it has nothing left to do. */
  async settled(id = "demo"): Promise<Heard> {
    await this.page.locator(`#${id}[aria-busy="false"]`).waitFor();
    return (await this.heard()).findLast((event) => event.id === id)!;
  }

  /** Sets the attributes together, or removes those that are null. */
  async set(attributes: Record<string, string | null>): Promise<Heard> {
    await this.demo().evaluate((demo, attributes) => {
      for (const [name, value] of Object.entries(attributes))
        value === null ? demo.removeAttribute(name) : demo.setAttribute(name, value);
    }, attributes);
    return this.settled();
  }

  /** Resolves after the next `count` results. */
  results = (count: number) =>
    this.page.evaluate(async (count) => {
      for (let seen = 0; seen < count; seen++)
        await new Promise((next) => document.addEventListener("fgsm-result", next, { once: true }));
    }, count);

  remove = (id = "demo") => this.demo(id).evaluate((demo) => demo.remove());
}

async function writeHostFiles(): Promise<string> {
  const folder = mkdtempSync(join(tmpdir(), "fgsm-host-"));
  const { test } = cutSheet(await decodeImage(readFileSync(join(root, "models/samples/mnist.png"))), mnistIndex);
  for (const digit of [2, 7])
    writeFileSync(join(folder, `${digit}.png`), await encodePng(test.find(({ label }) => label === digit)!.image));
  copyFileSync(photoPath("stream"), join(folder, "stream.jpg"));
  copyFileSync(join(root, "models/mnist/model.onnx"), join(folder, "digits.onnx"));
  writeFileSync(join(folder, "broken.png"), "not a picture");
  return folder;
}

export interface HostVisit extends Visit {
  classic?: boolean;
  css?: string;
}

/** One browser and two servers for a test file. Gives the function that opens a page with `body` in it. */
export function useHost(args: () => string[] = () => []) {
  const setup = {} as { browser: Browser; cdn: Server; host: Server; folder: string };
  beforeAll(async () => {
    setup.folder = await writeHostFiles();
    setup.cdn = await serve(join(root, "dist"), { cors: true });
    // The policy that docs/embedding.md asks for, and no more.
    const csp = `default-src 'none'; script-src ${setup.cdn.url} 'wasm-unsafe-eval'; worker-src blob:; connect-src 'self'`;
    setup.host = await serve(setup.folder, { base: "/blog/", csp: `${csp}; style-src 'self'; img-src data:` });
    setup.browser = await launchBrowser({ args: args() });
  });
  afterAll(async () => {
    await Promise.all([setup.browser?.close(), setup.cdn?.close(), setup.host?.close()]);
    rmSync(setup.folder, { recursive: true });
  });

  async function open(body: string, { classic, css = "", prepare, ...options }: HostVisit = {}): Promise<HostPage> {
    const { cdn, host, folder, browser } = setup;
    const script = classic ? `src="${cdn.url}classic/embed.js"` : `type="module" src="${cdn.url}embed.js"`;
    writeFileSync(join(folder, "post.css"), css);
    writeFileSync(
      join(folder, "index.html"),
      `<!doctype html><html lang="en"><meta charset="utf-8"><title>A post</title><link rel="icon" href="data:,">
       <link rel="stylesheet" href="post.css"><script ${script}></script><main><h1>A post</h1>${body}</main>`,
    );
    cdn.requests.length = host.requests.length = 0;
    const prepareAll = (page: Page) => Promise.all([listen(page), installProbes(page), prepare?.(page)]);
    return new HostPage((await visit(browser, host.url, { ...options, prepare: prepareAll })).page);
  }
  return Object.assign(open, { setup });
}
