import { copyFileSync, mkdtempSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Page } from "playwright-core";
import { expect, onTestFinished, test } from "vitest";
import { fakeCameraArgs } from "./fake-camera.ts";
import { type LabPage, serveSite, useSite, visit } from "./lab-page.ts";

const { site } = useSite(() => fakeCameraArgs("paintbrushes"));

/** Notes the address of every request that leaves the page or its workers. */
const recording = (requests: string[]) => async (page: Page) =>
  page.context().on("request", (request) => /^(blob|data):/.test(request.url()) || requests.push(request.url()));

/** Uses the camera, every model, a download and the lesson. */
async function tour(lab: LabPage) {
  expect(await lab.verdict()).toMatch(/^Fooled: the model saw valley/);
  await lab.button("Camera").click();
  await lab.sees(/saw paintbrush/);
  await lab.button("Brushes wet with bright paint").click();
  await lab.verdict();
  for (const [model, seen] of [
    ["cifar10", "cat"],
    ["mnist-robust", "7"],
    ["mnist", "7"],
  ] as const) {
    await lab.choose("Model", model);
    expect(await lab.verdict()).toContain(`saw ${seen}`);
  }
  expect((await lab.download("Download PNG")).buffer.toString("latin1", 1, 4)).toBe("PNG");
  const lesson = lab.page.locator("#lesson");
  await lesson.getByRole("heading").first().scrollIntoViewIfNeeded();
  await lesson.locator("fgsm-pixels").first().scrollIntoViewIfNeeded();
  await lesson.locator('canvas:not([width="1"])').first().waitFor();
}

test("the site asks only its own host, needs no headers, and works with the host gone after one visit", async () => {
  const server = await serveSite({ csp: undefined });
  const requests: string[] = [];
  const lab = await visit(site.browser, server.url, { serviceWorkers: "allow", prepare: recording(requests) });
  try {
    await lab.verdict();
    await lab.page.getByText("opens without a network").waitFor();
  } finally {
    await server.close();
  }

  await lab.page.goto(`${server.url}?v=1&epsilon=3/255`);
  await tour(lab);
  expect(requests.length).toBeGreaterThan(10);
  expect(requests.filter((url) => !url.startsWith(server.url))).toEqual([]);
});

test("offline.html is at most 20 MB, and works alone from file:// with no request at all", async () => {
  const folder = mkdtempSync(join(tmpdir(), "fgsm-offline-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const file = join(folder, "lab for class.html");
  copyFileSync("build/offline.html", file);
  expect(statSync(file).size).toBeLessThanOrEqual(20_000_000);

  const requests: string[] = [];
  const { href } = pathToFileURL(file);
  await tour(await visit(site.browser, href, { offline: true, prepare: recording(requests) }));
  expect(requests).toEqual([href]);
});

test("the site uses threads on a host that isolates it, and one thread elsewhere", async () => {
  for (const isolated of [true, false]) {
    const server = await serveSite({ isolated });
    onTestFinished(() => server.close());
    const lab = await visit(site.browser, server.url);
    expect(await lab.verdict()).toMatch(/^Fooled: the model saw valley/);
    await lab.unfold("More settings");
    expect(await lab.lab.getByText(/^Runs on/).innerText()).toMatch(isolated ? /[2-4] threads/ : /1 thread,/);
  }
});
