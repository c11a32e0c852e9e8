import { cpSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Browser, Page } from "playwright-core";
import { build } from "vite";
import { afterAll, beforeAll, onTestFinished } from "vitest";
import { scriptImport } from "../../../scripts/script-import.ts";
import { launchBrowser, type ServeOptions, serve } from "../../support/browser.ts";
import { fixturePath } from "../fixtures.ts";

export const ENTRIES = ["main", "worker"] as const;

/** Bundles both entries beside the fixtures for this file's tests. Gives a function that opens the page. */
export function useSite(): (options?: ServeOptions) => Promise<{ page: Page; requests: string[] }> {
  const folder = mkdtempSync(join(tmpdir(), "fgsm-api-"));
  let browser: Browser;
  beforeAll(async () => {
    const entry = fileURLToPath(new URL("globals.ts", import.meta.url));
    await build({
      configFile: false,
      logLevel: "warn",
      plugins: [scriptImport()],
      resolve: { tsconfigPaths: true },
      build: { outDir: folder, emptyOutDir: true, lib: { entry, formats: ["es"], fileName: "globals" } },
    });
    cpSync(fixturePath(""), folder, { recursive: true });
    writeFileSync(join(folder, "index.html"), '<!doctype html><script type="module" src="globals.js"></script>');
    browser = await launchBrowser();
  });
  afterAll(async () => {
    await browser?.close();
    rmSync(folder, { recursive: true });
  });
  return async (options) => {
    const server = await serve(folder, options);
    const page = await browser.newPage();
    onTestFinished(async () => {
      await page.close();
      await server.close();
    });
    await page.goto(server.url);
    return { page, requests: server.requests };
  };
}
