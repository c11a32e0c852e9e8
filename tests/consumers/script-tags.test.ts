// The package as a CDN serves it: unbundled, and from another origin than the page's.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import type { ServeOptions } from "../support/browser.ts";
import { moduleScript, writePage } from "./page-file.ts";
import { EVERY_ENTRY, FOOLED, installed, newProject, reportAt, serveForTest, useBrowser } from "./project.ts";

const newPage = useBrowser();

/** A project whose imports name the CDN's files. */
async function cdnProject(): Promise<{ project: string; cdn: string }> {
  const { url: cdn } = await serveForTest(installed, { cors: true, base: "/fgsm-wasm@latest/" });
  const project = newProject();
  for (const path of ["main.js", "every-entry.js", "own-worker.js"].map((file) => join(project, file))) {
    const address = (_: string, entry = "/index") => `"${cdn}dist${entry}.js"`;
    writeFileSync(path, readFileSync(path, "utf8").replace(/"fgsm-wasm(\/[\w/]+)?"/g, address));
  }
  return { project, cdn };
}

async function reportOf(project: string, body: string, options?: ServeOptions): Promise<unknown> {
  writePage(project, body);
  return reportAt(await newPage(), (await serveForTest(project, options)).url);
}

test("a module script runs every entry", async () => {
  const { project } = await cdnProject();
  expect(await reportOf(project, moduleScript("main.js"))).toEqual(EVERY_ENTRY);
});

test("the user's own worker runs an attack", async () => {
  const { project } = await cdnProject();
  expect(await reportOf(project, moduleScript("start-own-worker.js"))).toEqual(FOOLED);
});

test("classic scripts run an attack, on the page and in the worker, and define the embed", async () => {
  const { project, cdn } = await cdnProject();
  const tags = ["fgsm-wasm", "embed"].map((name) => `<script src="${cdn}dist/classic/${name}.js"></script>`);
  const report = await reportOf(project, tags.join("") + moduleScript("global.js"));
  expect(report).toEqual({ main: FOOLED, worker: FOOLED });
});

const policy = (cdn: string, wasm: string) =>
  `default-src 'self'; script-src 'self' ${cdn} ${wasm}; worker-src blob:; img-src data:`;

test("a page that allows wasm-unsafe-eval but not unsafe-eval runs every entry", async () => {
  const { project, cdn } = await cdnProject();
  const csp = policy(cdn, "'wasm-unsafe-eval'");
  expect(await reportOf(project, moduleScript("main.js"), { csp })).toEqual(EVERY_ENTRY);
});

test("a page that forbids WebAssembly is told what to allow", async () => {
  const { project, cdn } = await cdnProject();
  const report = await reportOf(project, moduleScript("main.js"), { csp: policy(cdn, "") });
  expect(report).toEqual({ error: expect.stringMatching(/^FgsmError.*'wasm-unsafe-eval'/) });
});
