// A user's project, and what its attack must give in every host.
import { cpSync, mkdtempSync } from "node:fs";
import { join } from "node:path";
import type { Browser, Page } from "playwright-core";
import { afterAll, beforeAll, expect, inject, onTestFinished } from "vitest";
import { root } from "../../wasm/toolchain/host.ts";
import { launchBrowser, type ServeOptions, type Server, serve } from "../support/browser.ts";

export const installed = join(inject("consumer"), "node_modules/fgsm-wasm");

/** A program of the checkout's. It resolves a project's imports from that project, not from here. */
export const tool = (name: string): string => join(root, "node_modules/.bin", name);

/** A new copy of app/, with a photo, in a folder from which the installed tarball resolves. */
export function newProject(parent = inject("consumer")): string {
  const folder = mkdtempSync(join(parent, "project-"));
  cpSync(join(root, "tests/consumers/app"), folder, { recursive: true });
  cpSync(join(root, "models/samples/photos/espresso.jpg"), join(folder, "photo.jpg"));
  return folder;
}

/** What app/attack.js reports: the photo's label, and then the promises of `attack` and `encodePng`. */
export const FOOLED = { before: "espresso", stillEspresso: false, success: true, levels: 4, survivesPng: true };

/** What app/every-entry.js reports. */
export const EVERY_ENTRY = { main: FOOLED, worker: FOOLED, trained: true };

export async function serveForTest(folder: string, options?: ServeOptions): Promise<Server> {
  const server = await serve(folder, options);
  onTestFinished(server.close);
  return server;
}

/** One browser for the file. Each page has a cache of its own, and an uncaught error in it fails the test. */
export function useBrowser(): () => Promise<Page> {
  let browser: Browser;
  beforeAll(async () => {
    browser = await launchBrowser();
  });
  afterAll(() => browser.close());
  return async () => {
    const page = await browser.newPage();
    const errors: Error[] = [];
    page.on("pageerror", (error) => errors.push(error));
    page.setDefaultTimeout(60_000);
    onTestFinished(async () => {
      await page.close();
      expect(errors).toEqual([]);
    });
    return page;
  };
}

/** Opens a page and gives what it passed to app/report.js. */
export async function reportAt(page: Page, url: string): Promise<unknown> {
  await page.goto(url);
  return JSON.parse((await page.locator("output#report").textContent())!);
}
