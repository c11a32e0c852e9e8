// Drives the built site as a user would. Every wait is for a state, never for a time.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Browser, BrowserContextOptions, Page } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { root } from "../../wasm/toolchain/host.ts";
import { SITE_POLICY } from "../../web/policy.ts";
import { launchBrowser, type ServeOptions, type Server, serve } from "../support/browser.ts";

export const PATIENCE = { timeout: 90_000 };

/** Serves the site under a sub-path, with the strict policy as a header too. */
export const serveSite = (options?: ServeOptions) =>
  serve(join(root, "build/site"), { base: "/course/lab/", csp: SITE_POLICY, ...options });

export class LabPage {
  constructor(readonly page: Page) {}

  get lab() {
    return this.page.locator("fgsm-lab");
  }

  button = (name: string | RegExp) => this.lab.getByRole("button", { name, exact: true });
  field = (name: string) => this.lab.getByLabel(name, { exact: true });
  choose = (name: string, value: string) => this.field(name).selectOption(value);
  alert = () => this.lab.getByRole("alert").innerText();
  status = () => this.lab.getByRole("status").first();
  epsilon = () => this.lab.getByRole("slider", { name: "Size of the change" });
  /** Opens a folded section. */
  unfold = (title: string) => this.lab.locator("summary", { hasText: title }).click();

  /** The verdict, once it is up to date. */
  async verdict(): Promise<string> {
    await this.page.locator('fgsm-lab[aria-busy="false"]').waitFor();
    return (await this.status().innerText()).trim();
  }

  /** Waits for a verdict that matches, where no action of the test's marks the moment to wait from. */
  async sees(pattern: RegExp): Promise<void> {
    await expect.poll(() => this.status().innerText(), PATIENCE).toMatch(pattern);
  }

  async upload(file: string | { name: string; buffer: Buffer }): Promise<void> {
    await this.field("Upload").setInputFiles(typeof file === "string" ? file : { ...file, mimeType: "image/png" });
  }

  async download(button: string | RegExp): Promise<{ name: string; buffer: Buffer }> {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.button(button).click()]);
    return { name: download.suggestedFilename(), buffer: readFileSync(await download.path()) };
  }

  /** Resolves after the lab's next `count` results. */
  async results(count: number): Promise<void> {
    await this.lab.evaluate(async (lab, count) => {
      for (let seen = 0; seen < count; seen++)
        await new Promise((next) => lab.addEventListener("result", next, { once: true }));
    }, count);
  }
}

export interface Visit extends BrowserContextOptions {
  /** Runs before the page is opened. */
  prepare?(page: Page): Promise<unknown>;
  /** Console errors that the test provokes on purpose. */
  expected?: RegExp;
}

/** Opens a page in a fresh profile. The test fails on any uncaught error, console error or breach of the policy. */
export async function visit(
  browser: Browser,
  url: string,
  { prepare, expected, ...options }: Visit = {},
): Promise<LabPage> {
  const context = await browser.newContext({
    viewport: { width: 1440, height: 900 },
    serviceWorkers: "block",
    ...options,
  });
  context.setDefaultTimeout(PATIENCE.timeout);
  const page = await context.newPage();
  const errors: string[] = [];
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  onTestFinished(async () => {
    const unexpected = errors.filter((error) => !expected?.test(error));
    await context.close();
    expect(unexpected).toEqual([]);
  });
  await prepare?.(page);
  await page.goto(url);
  return new LabPage(page);
}

/** One browser and one server for a test file. Gives the function that opens the lab. */
export function useSite(args: () => string[] = () => []) {
  const site = {} as { browser: Browser; server: Server };
  beforeAll(async () => {
    [site.browser, site.server] = await Promise.all([launchBrowser({ args: args() }), serveSite()]);
  });
  afterAll(() => Promise.all([site.browser?.close(), site.server?.close()]));
  return Object.assign((query = "", options?: Visit) => visit(site.browser, site.server.url + query, options), {
    site,
  });
}

/** The two classes and percentages in a verdict. */
export function readVerdict(verdict: string) {
  const [, before, beforePercent, after, afterPercent] =
    /saw (.+) \((\S+%)\) and (?:now|still) sees (.+) \((\S+%)\)\.$/.exec(verdict)!;
  return { before: before!, beforePercent: beforePercent!, after: after!, afterPercent: afterPercent! };
}
