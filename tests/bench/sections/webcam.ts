// The lab itself, as built for the site, on a fake camera that gives 30 frames a second.
import { join } from "node:path";
import type { Page } from "playwright-core";
import { root } from "../../../wasm/toolchain/host.ts";
import { fakeCameraArgs } from "../../page/fake-camera.ts";
import { launchBrowser, serve } from "../../support/browser.ts";
import type { Section } from "../harness/bench.ts";
import { figure } from "../harness/report.ts";

const BUDGETS_WATCHED = 5;

/** The lab fires "result" for each checked verdict. A browser reports a task as long from 50 ms on. */
function watch(page: Page, watchMs: number) {
  return page.locator("fgsm-lab").evaluate(async (lab, ms) => {
    const longTasks: number[] = [];
    const observer = new PerformanceObserver((list) =>
      longTasks.push(...list.getEntries().map((task) => task.duration)),
    );
    observer.observe({ type: "longtask" });
    let verdicts = 0;
    lab.addEventListener("result", () => verdicts++);
    const start = performance.now();
    await new Promise((resolve) => setTimeout(resolve, ms));
    return { rate: (1000 * verdicts) / (performance.now() - start), longTasks };
  }, watchMs);
}

export default {
  title: "Live webcam",
  order: 6,
  async run(bench) {
    const browser = await launchBrowser({ args: fakeCameraArgs("paintbrushes") });
    const site = await serve(join(root, "build/site"));
    try {
      // The service worker's first download of every model would compete for the cores.
      const page = await browser.newPage({ serviceWorkers: "block" });
      await page.goto(site.url);
      await page.getByRole("button", { name: "Camera", exact: true }).click();
      await page
        .locator("fgsm-lab")
        .getByText(/the model saw paintbrush/)
        .first()
        .waitFor();
      await page.waitForTimeout(bench.options.budgetMs);
      const { rate, longTasks } = await watch(page, BUDGETS_WATCHED * bench.options.budgetMs);
      const tasks =
        longTasks.length > 0 ? `${longTasks.length} long tasks, up to ${Math.max(...longTasks)} ms` : "no long task";
      const verdict = {
        what: "Live webcam in the lab, `imagenet`, one thread",
        target: "≥ 20 frames a second, no main-thread task over 50 ms",
        measured: `${figure(rate)} frames a second, ${tasks}`,
        met: rate >= 20 && longTasks.length === 0,
      };
      return { verdicts: [verdict], details: [] };
    } finally {
      await Promise.all([browser.close(), site.close()]);
    }
  },
} satisfies Section;
